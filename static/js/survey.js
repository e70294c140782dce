// A participant's way through a survey: consent, trials, and the finish once the server holds every answer.

import { byId, setFailing } from "./dom.js";
import { Memory } from "./memory.js";
import { pause, request } from "./network.js";
import { Outbox, UnsentOutbox } from "./outbox.js";
import { backgroundIn } from "./survey/answering.js";
import { Run } from "./survey/run.js";

const RETURN_AFTER_MS = 5000;
const DEAD_ENDS = ["declined", "full", "closed", "screened", "withdrawn", "no-sound"];
const UNDER_WAY = ["trial", "question", "screen", "saving"];
const BEFORE_CONSENT = ["no-credit", "welcome"];
const NO_PLACE = ["full", "closed", "paused"];
const setup = JSON.parse(byId("setup").textContent);
const isReal = !setup.preview && !setup.test;
// Two people can share a browser, as in a lab, if their links carry different IDs.
const memory = new Memory(`${setup.slug}/${setup.platformId}`);
const sessionUrl = () => `/api/participants/${memory.get("token")}/`;
const on = (id, type, action) => byId(id)?.addEventListener(type, action);
// A plain survey is spared both of these.
const [media, parts] = await Promise.all([
  setup.hasMedia ? import("./survey/media.js") : undefined,
  setup.hasParts ? import("./survey/parts.js") : undefined,
]);
let session, outbox, run, isThrough, ended, returnTimer;

function show(name, { code, url } = {}) {
  byId("code-line").hidden = !code;
  byId("code").textContent = code ?? "";
  Object.assign(byId("go-back"), { hidden: !url, href: url ?? "" });
  byId("comment").hidden = name !== "finished" || !isReal;
  byId("withdraw").hidden = !memory.get("token") || !isReal;
  if (byId("offer-test")) byId("offer-test").hidden = name !== "welcome";
  if (byId("next-speaker")) byId("next-speaker").hidden = BEFORE_CONSENT.includes(name) || UNDER_WAY.includes(name);
  if (byId("hand-back")) byId("hand-back").hidden = !DEAD_ENDS.includes(name) || Boolean(code || url);
  if (!byId(name).hidden) return;
  setFailing("request", false);
  if (name === "finished" && url && isReal) returnToPlatform(url);
  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== name;
  byId(name).querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

// People skip a last button, and would get no credit. It happens once, so that they can come back to withdraw.
function returnToPlatform(url) {
  if (memory.get("returned")) return;
  returnTimer = setTimeout(() => {
    memory.set("returned", true);
    location.assign(url);
  }, RETURN_AFTER_MS);
}

function advance() {
  if (ended) return;
  if (outbox.gone) return leave("unlinked");
  byId("unsent").hidden = !outbox.stuck;
  if (isThrough) show(outbox.ending ? "finished" : "saving", outbox.ending);
  else if (!run || run.isOvertaken) runFromTheTop();
}

async function runFromTheTop() {
  run?.stop();
  const Kind = parts?.RunInParts ?? Run;
  run = new Kind({ session, outbox, texts: setup.texts, media, showSection: show });
  await run.take();
  isThrough = true;
  advance();
}

function begin(started) {
  session = started;
  memory.set("token", session.token);
  outbox = new Outbox(session, advance);
  // Another tab has answered.
  addEventListener("storage", () => {
    outbox.send();
    advance();
  });
  addEventListener("beforeunload", (event) => outbox.sending && outbox.stuck && event.preventDefault());
  outbox.send();
  advance();
}

function beginUnsaved(unsaved, ending = {}) {
  session = unsaved;
  outbox = new UnsentOutbox(ending);
  advance();
}

async function attempt(method, url, body, ...expected) {
  const reply = await request(method, url, body);
  setFailing("request", !expected.includes(reply.status));
  return reply;
}

async function requestStart(details) {
  const body = { consent: true, consent_version: setup.consentVersion, ...details };
  byId("agree").disabled = true;
  const reply = await attempt("POST", setup.startUrl, body, 200, 201, 404, 409);
  byId("agree").disabled = false;
  if (reply.status === 404) show("closed");
  return reply;
}

async function start(background) {
  // If the reply is lost, the same key gets the same place back.
  memory.set("start", memory.get("start") ?? [...crypto.getRandomValues(new Uint32Array(5))].join("-"));
  const { status, data } = await requestStart({
    background,
    start_key: memory.get("start"),
    platform_id: byId("platform-id")?.value ?? setup.platformId,
    id_was_typed: Boolean(byId("platform-id")),
  });
  if (NO_PLACE.includes(data.code)) memory.set("start", null); // It started nothing, so there is nothing to get back.
  if (status === 201) begin(data);
  else if (data.code === "outdated") location.reload();
  else if (status === 409) show(data.code, data.ending);
}

async function startTestRun(background) {
  const { status, data } = await requestStart({ background, test: true });
  if (status === 200) beginUnsaved(data, setup.test.finished);
  else if (status === 409) show(data.code, setup.test[data.code]);
}

async function resume() {
  for (let failures = 0; memory.get("token"); failures++) {
    const { status, data } = await attempt("GET", sessionUrl(), undefined, 200, 404);
    if (status === 200) return begin(data);
    // They may have come back to withdraw, and must not be left thinking that it can still be done.
    if (status === 404 && setup.refusal) return leave("unlinked");
    if (status === 404) forgetRecord();
    else await pause(failures);
  }
  // If the reply to their start was lost, they have a place although the survey is now full or closed.
  const mayHaveStarted = memory.get("start") && byId("welcome");
  if (setup.refusal && !mayHaveStarted) show(setup.refusal);
  else show(setup.lacksCredit ? "no-credit" : "welcome");
}

function forgetRecord() {
  if (memory.get("token")) new Memory(memory.get("token")).clear();
  memory.clear();
}

function end() {
  ended = true;
  run?.stop();
  clearTimeout(returnTimer);
  if (outbox) outbox.gone = true;
  if (isReal) forgetRecord();
}

// A token that the server doesn't know may have been deleted or anonymised: that is "unlinked". Only the reply to
// their own withdrawal shows that their answers are gone.
function leave(name) {
  end();
  byId("unsent").hidden = true;
  show(name);
}

history.scrollRestoration = "manual";
on("about", "submit", (event) => {
  event.preventDefault();
  const background = backgroundIn(event.target);
  if (!background) return;
  if (setup.preview) beginUnsaved(setup.preview);
  else if (setup.test) startTestRun(background);
  else start(background);
});
on("without-credit", "click", () => show("welcome"));
on("decline", "click", () => show("declined", setup.declined));
on("test-tone", "click", () => {
  media.playTestTone();
  byId("agree").disabled = false;
});
on("comment", "focusin", () => clearTimeout(returnTimer));
on("comment", "input", () => (byId("comment-sent").hidden = true));
on("comment", "submit", async (event) => {
  event.preventDefault();
  const field = byId("comment-text");
  const comment = field.value;
  const { status } = await attempt("PUT", `${sessionUrl()}comment/`, { comment }, 200, 404);
  if (status === 404 && !ended) leave("unlinked");
  byId("comment-sent").hidden = status !== 200;
  // A second comment is added to the first, so the box must not send the first again.
  if (status === 200 && field.value.startsWith(comment)) field.value = field.value.slice(comment.length);
});
on("withdraw", "focusin", () => clearTimeout(returnTimer));
on("withdraw", "click", async ({ target }) => {
  clearTimeout(returnTimer); // Safari gives a button no focus.
  if (!confirm(target.dataset.confirm)) return;
  const { status } = await attempt("DELETE", sessionUrl(), undefined, 200, 404);
  if (status === 200) leave("withdrawn");
  else if (status === 404 && !ended) leave("unlinked");
});
on("next-speaker", "click", () => {
  end();
  location.reload();
});

if (media && !setup.typesToPlay.every(media.canPlay) && !setup.refusal) show("no-sound");
else if (isReal) resume();
else show(setup.refusal ?? "welcome");
