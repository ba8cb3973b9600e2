"""Hands a worker its bootstrap token, unless that is of another cluster."""

from __future__ import annotations

import re
from typing import Any

from ....module_utils.node.files import content_of, probe_file
from ...node.credentials.reissue import REISSUE
from ...node.procedure import FixSession, ModuleResult, Procedure
from ...node.service_edit import unchanged


def _with_token(session: FixSession, **args: Any) -> ModuleResult:
    offer = session.join
    if isinstance(offer, str):
        return unchanged(offer)
    if offer:
        own = content_of(session.ask(lambda survey: survey.ask(probe_file, path=args["authority"]))) or b""
        if _certificates(own.decode(errors="replace")).isdisjoint(_certificates(offer["authority"])):
            return unchanged("the control plane of the inventory has another CA than this node: is it its cluster?")
        args.update(token=offer["token"], server=offer["server"])
    return session.change(REISSUE.module, args)


def _certificates(pem: str) -> set[str]:
    return {"".join(body.split()) for body in re.findall(r"BEGIN CERTIFICATE-----([^-]+)", pem)}


PROCEDURE = Procedure(REISSUE, _with_token)
