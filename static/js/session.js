// When the session has ended, asks for the password on top of the open page and then sends what was waiting.
// The page is never left, so every form keeps its text and its chosen files.

const TOKEN = "csrfmiddlewaretoken";
const template = document.getElementById("sign-in-again"); // only on pages made for someone who is signed in
const SESSION_URL = "/session/";
let dialog = null;
let waiting = []; // what to do after signing in
let wasDismissed = false;

// Null if the server can't say. The request is synchronous, since a submission can be stopped only during its event.
function askWhoIsSignedIn() {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", SESSION_URL, false);
    request.send();
    return request.status === 200 ? JSON.parse(request.responseText) : null;
  } catch {
    return null;
  }
}

// Signing in, in any tab, puts the page's form tokens out of date. Gives the session, if the server can say.
function renewTokens() {
  const session = askWhoIsSignedIn();
  if (!session) return null;
  for (const input of document.getElementsByName(TOKEN)) input.value = session.csrf_token;
  return session;
}

// Renews the tokens too.
function isSignedOut() {
  const session = renewTokens();
  if (!session) return false;
  return template !== null && session.email !== template.dataset.email;
}

// Gives the reason for a refusal, or nothing once signed in.
async function sendPassword(form) {
  try {
    const response = await fetch(SESSION_URL, { method: "POST", body: new FormData(form) });
    return response.ok ? "" : (await response.json()).detail;
  } catch {
    return "The server can't be reached. Try again.";
  }
}

async function signIn(event) {
  event.preventDefault();
  const form = event.target;
  const button = form.querySelector(".primary");
  const alert = form.querySelector("[role=alert]");
  button.disabled = true;
  const refusal = await sendPassword(form);
  button.disabled = false;
  if (refusal) {
    alert.textContent = refusal;
    alert.hidden = false;
    form.elements.password.select();
    return;
  }
  const actions = waiting;
  closeDialog();
  wasDismissed = false;
  renewTokens();
  for (const action of actions) action();
}

function closeDialog() {
  dialog.close();
  dialog.remove();
  dialog = null;
  waiting = [];
}

function dismiss() {
  wasDismissed = true;
  closeDialog();
}

function askToSignIn(afterwards) {
  waiting.push(afterwards);
  if (dialog) return;
  dialog = document.importNode(template.content, true).querySelector("dialog");
  dialog.addEventListener("submit", signIn);
  dialog.addEventListener("cancel", dismiss);
  dialog.querySelector("[data-dismiss]").addEventListener("click", dismiss);
  document.body.append(dialog);
  dialog.showModal();
}

function holdSubmission(event) {
  const { target: form, submitter } = event;
  if (!form.elements[TOKEN] || !isSignedOut() || form.matches("[data-needs-no-session]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  askToSignIn(() => {
    // htmx may have replaced the button meanwhile, and knows which one was pressed only by its focus.
    const button = submitter?.isConnected ? submitter : null;
    button?.focus();
    form.requestSubmit(button);
  });
}

// A preview or a poll is sent with no check, so that typing never waits. If it was refused, it is sent again.
function repeatRefusedRequest(event) {
  const { xhr, requestConfig } = event.detail;
  const { verb, path, elt: source, formData } = requestConfig;
  const hasOldToken = xhr.status === 403 && formData.has(TOKEN) && !source.dataset.repeating;
  if (xhr.status !== 401 && !hasOldToken) return;
  if (dialog) return event.stopImmediatePropagation();
  if (wasDismissed && verb === "get") return;
  const repeat = async () => {
    if (!source.isConnected) return;
    source.dataset.repeating = "true"; // A refusal for any other reason is then shown.
    await window.htmx.ajax(verb, path, { source }).catch(() => {});
    delete source.dataset.repeating;
  };
  const needsPassword = isSignedOut();
  if (needsPassword && wasDismissed) return; // The page then shows the refusal.
  event.stopImmediatePropagation();
  if (needsPassword) askToSignIn(repeat);
  else if (hasOldToken) setTimeout(repeat);
}

// Both capture on the window, so that no other script sees a submission or a failure that is being held.
addEventListener("submit", holdSubmission, true);
addEventListener("htmx:responseError", repeatRefusedRequest, true);
