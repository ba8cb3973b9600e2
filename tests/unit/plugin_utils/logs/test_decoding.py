import gzip
import os

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.logs.decoding import MAX_BYTES, UnusableLog, read_file

TEXT = "févr. 14 09:00:01 worker kubelet[700]: failed\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encoding_is_detected(tmp_path, encoding):
    (tmp_path / "log").write_bytes(TEXT.encode(encoding))
    assert read_file(str(tmp_path / "log")) == TEXT


def test_legacy_encoding_costs_only_the_odd_character(tmp_path):
    (tmp_path / "log").write_bytes(TEXT.encode("latin-1"))
    assert read_file(str(tmp_path / "log")) == TEXT.replace("é", "\ufffd")


def make_too_large(path):
    path.touch()
    os.truncate(path, MAX_BYTES + 1)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda path: None, "cannot be read: No such file"),
        (lambda path: path.symlink_to(path), "cannot be read: Too many levels"),
        (lambda path: path.mkdir(), "not a regular file"),
        (os.mkfifo, "not a regular file"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text(" \r\n"), "is empty"),
        (lambda path: path.write_bytes(gzip.compress(b"log")), "gzip"),
        (make_too_large, "larger than 256 MiB"),
    ],
)
def test_unusable_file_is_named_with_the_reason(tmp_path, make, complaint):
    make(tmp_path / "log")
    with pytest.raises(UnusableLog, match=f"^{tmp_path}/log .*{complaint}"):
        read_file(str(tmp_path / "log"))
