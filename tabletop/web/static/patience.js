// Giving up on a request. Safari 15 has no ready-made signal for it.

/** A signal for `fetch`, which aborts after so many milliseconds. */
export function giveUpAfter(ms) {
  const request = new AbortController();
  setTimeout(() => request.abort(), ms);
  return request.signal;
}
