// Requests to the server, and its refusals as sentences.

import { request } from "../network.js";

export function send(method, url, body, extraPatienceMs = 0) {
  const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
  return request(method, url, body, { "X-CSRFToken": token }, extraPatienceMs);
}

// The API's own messages, such as "This field may not be blank", don't say which field.
export function messagesIn(detail, field = "") {
  if (typeof detail === "string") {
    const needsField = field && /^(This |Ensure )/.test(detail);
    return [needsField ? `${field}: ${detail}` : detail];
  }
  return Object.entries(detail).flatMap(([key, inner]) => {
    if (key === "code") return [];
    const namesNoField = /^(\d+|detail|non_field_errors)$/.test(key);
    return messagesIn(inner, namesNoField ? field : key);
  });
}
