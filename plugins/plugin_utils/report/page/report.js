"use strict";
const STATUSES = ["blocked", "unknown", "unreachable", "ready"];
const MARKS = { blocker: "■", unknown: "?", warning: "▲", info: "i", settled: "○", passed: "·" };
const PROOFS = { true: ["passed", "✓"], false: ["blocker", "✗"], null: ["settled", "?"] };
const MEANINGS = { settled: "waived, or the installer fixes it" };
const ROWS_AT_ONCE = 300;
const CAUSES_AT_ONCE = 6;
const COMPARISONS_AT_ONCE = 2;
const NAMES_AT_ONCE = 8;

const find = (selector) => document.querySelector(selector);
const { hosts, causes, comparisons } = JSON.parse(find("#data").textContent);
hosts.sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status)
  || a.name.localeCompare(b.name, undefined, { numeric: true }));
const byName = new Map(hosts.map((host) => [host.name, host]));
const view = { status: null, rows: ROWS_AT_ONCE, selected: byName.get(causes[0]?.hosts[0]) };

// Children are nodes or strings, and a string is always text.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function matches(host, words) {
  host.text ??= [host.name, host.error, ...host.findings.flatMap((each) => [each.title, ...each.evidence])]
    .join("\n").toLowerCase();
  return (!view.status || host.status === view.status) && words.every((word) => host.text.includes(word));
}

function commonestFirst(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

// A column stands by the gravest that any host has in it.
function columns(shown) {
  const findings = shown.flatMap((host) => host.findings);
  const ranks = new Map();
  for (const { id, kind } of findings) ranks.set(id, Math.min(ranks.get(id) ?? Infinity, Object.keys(MARKS).indexOf(kind)));
  return commonestFirst(findings.map(({ id }) => id)).sort(([a], [b]) => ranks.get(a) - ranks.get(b));
}

function about() {
  const times = hosts.map((host) => host.audited_at?.replace(/T(..:..).*/, " $1")).filter(Boolean).sort();
  const versions = ["kubelet", "runtime", "kernel"].flatMap((part) => {
    const [commonest, ...others] = commonestFirst(hosts.map((host) => host.about[part]).filter(Boolean));
    return commonest ? `${part} ${commonest[0]}${others.length ? ` and ${others.length} more` : ""}` : [];
  });
  const date = times.length ? [`Audited ${[...new Set([times[0], times.at(-1)])].join(" to ")} UTC`] : [];
  return [...date, ...versions].join(" · ");
}

function link(text, act) {
  return element("a", { href: "#", onclick: (event) => { event.preventDefault(); act(event.target); } }, text);
}

function hostLinks(names, most = NAMES_AT_ONCE) {
  const links = names.slice(0, most).map((name) => link(name, () => { view.selected = byName.get(name); showDetails(); }));
  const showRest = (more) => more.replaceWith(...hostLinks(names.slice(most), ROWS_AT_ONCE));
  return names.length > most ? [...links, link(`and ${names.length - most} more`, showRest)] : links;
}

function causeList(title, items, most) {
  const cards = items.map(({ kind, who, title, hosts }) => element("article", { className: kind },
    element("h3", {}, element("b", {}, who), ` ${title}`), ...hostLinks(hosts)));
  const rest = cards.splice(most);
  const folded = rest.length ? [element("details", {}, element("summary", {}, `${rest.length} more`), ...rest)] : [];
  return cards.length ? [element("h2", {}, title), ...cards, ...folded] : [];
}

function showCauses() {
  const item = (kind, title, names) => ({ kind, who: `${names.length} host${names.length === 1 ? "" : "s"}`, title, hosts: names });
  const lost = hosts.filter((host) => host.status === "unreachable").map((host) => host.name);
  const isGrave = ({ kind }) => kind === "blocker" || kind === "unknown";
  const all = [...causes.filter(isGrave), ...(lost.length ? [item("unreachable", "unreachable", lost)] : []),
    ...causes.filter((cause) => !isGrave(cause))];
  find("#causes").append(...causeList("Causes", all, CAUSES_AT_ONCE), ...Object.entries(comparisons).flatMap(
    ([title, lines]) => causeList(title, lines.map((line) => item("info", ...line)), COMPARISONS_AT_ONCE)));
}

function cell(host, id) {
  const finding = host.findings.find((each) => each.id === id);
  const kind = finding?.kind ?? (host.passed.includes(id) ? "passed" : "");
  return element("td", { className: kind, title: finding?.title ?? (kind || "not checked") }, MARKS[kind] ?? "");
}

function row(host, ids) {
  const onclick = () => { view.selected = host; showDetails(); };
  return element("tr", { onclick, host },
    element("th", { scope: "row" }, element("button", {}, host.name)),
    element("td", { className: `status ${host.status}` }, host.status),
    ...ids.map(([id]) => cell(host, id)));
}

function heading([id, count]) {
  const onclick = () => { find("#search").value = id; showMap(); };
  return element("th", { scope: "col" }, element("button", { onclick }, `${id} (${count})`));
}

function statusButton(status) {
  const onclick = () => { view.status = view.status === status ? null : status; showMap(); };
  const count = hosts.filter((host) => host.status === status).length;
  return element("button", { className: status, onclick, ariaPressed: view.status === status }, `${count} ${status}`);
}

function showMap() {
  const words = find("#search").value.toLowerCase().split(/\s+/);
  const shown = hosts.filter((host) => matches(host, words));
  const ids = columns(shown);
  const corner = element("th", { colSpan: 2 }, `${shown.length} of ${hosts.length} hosts`);
  find("#causes").hidden = Boolean(view.status) || words.some(Boolean);
  find("#statuses").replaceChildren(...STATUSES.map(statusButton));
  find("table").replaceChildren(
    element("thead", {}, element("tr", {}, corner, ...ids.map(heading))),
    element("tbody", {}, ...shown.slice(0, view.rows).map((host) => row(host, ids))));
  Object.assign(find("#more"), { hidden: shown.length <= view.rows, textContent: `${shown.length - view.rows} more` });
  if (!shown.includes(view.selected)) view.selected = shown[0];
  showDetails();
}

// Where the browser keeps its clipboard from the page, the commands are at least selected.
function copyable(commands) {
  const text = element("pre", {}, commands);
  const onclick = () => { getSelection().selectAllChildren(text); navigator.clipboard?.writeText(commands); };
  return element("div", { className: "commands" }, text, element("button", { onclick }, "Copy"));
}

function proof([title, seen, reason]) {
  const [className, mark] = PROOFS[seen];
  return element("span", { className, title: reason }, `${mark} ${title}${seen === null ? " not looked at" : ""}`);
}

function card(kind, title, lines, text = "", commands = "") {
  return element("article", { className: kind }, element("h3", {}, title),
    element("ul", {}, ...lines.map((line) => element("li", {}, line))), element("p", {}, text),
    ...(commands ? [copyable(commands)] : []));
}

function work(done) {
  const left = Object.entries(done.left).map(([id, reasons]) => `${id}: ${reasons.join("; ")}`);
  return [
    ["blocker", "Failed", done.errors],
    ["settled", "Not changed", done.withheld ? [done.withheld] : []],
    ["passed", done.check_mode ? "Planned" : `Done in run ${done.run_id}`, done.changes],
    ["warning", "Not fixed", left],
    ["info", "Notes", done.notes],
  ].filter(([, , lines]) => lines.length).map((parts) => card(...parts));
}

function showDetails() {
  const host = view.selected;
  for (const each of document.querySelectorAll("tbody tr")) each.ariaSelected = each.host === host;
  if (!host) return find("#details").replaceChildren("No host matches.");
  find("#details").replaceChildren(
    element("h2", {}, `${host.name}: ${host.status}${host.cause ? `, cause ${host.cause}` : ""}`),
    element("p", { className: "facts" }, Object.entries({ ...host.about, audited: host.audited_at })
      .filter(([, value]) => value).map((pair) => pair.join(" ")).join(" · ")),
    element("p", { className: "proof" }, ...host.proof.map(proof)),
    ...(host.error ? [card("unreachable", host.error, [])] : []),
    ...host.findings.map((each) => card(each.kind, each.title, each.evidence, each.advice, each.commands)),
    ...Object.entries(host.context).filter(([, lines]) => lines.length).map((pair) => card("info", ...pair)),
    ...(host.remediation ? work(host.remediation) : []),
    element("p", {}, `${host.passed.length} checks passed.`));
  find("#details").scrollTop = 0;
}

find("#about").textContent = about();
showCauses();
find("#legend").append(...Object.entries(MARKS).map(
  ([kind, mark]) => element("span", { className: kind }, `${mark} ${MEANINGS[kind] ?? kind}`)));
find("#search").oninput = showMap;
find("#more").onclick = () => { view.rows += ROWS_AT_ONCE; showMap(); };
showMap();
