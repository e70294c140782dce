const RETRY_MS = [500, 1000, 2000, 4000];
const PATIENCE_MS = 20000;

export async function request(method, url, body, extraHeaders = {}, extraPatienceMs = 0) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS + extraPatienceMs);
  try {
    const isForm = body instanceof FormData;
    const headers = { ...(isForm ? {} : { "Content-Type": "application/json" }), ...extraHeaders };
    const signal = isForm ? undefined : giveUp.signal;
    const response = await fetch(url, { method, headers, signal, body: isForm ? body : JSON.stringify(body) });
    // A Wi-Fi sign-in page can answer 200 too, so only our JSON counts as an answer.
    return { status: response.status, data: await response.json() };
  } catch {
    return { status: 0, data: {} };
  } finally {
    clearTimeout(timer);
  }
}

export const pause = (failures) =>
  new Promise((resume) => setTimeout(resume, RETRY_MS[Math.min(failures, RETRY_MS.length - 1)]));
