export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const failing = new Set();

// The page's notice of failure is shown for as long as something is failing, and no longer.
export function setFailing(what, isFailing) {
  if (isFailing) failing.add(what);
  else failing.delete(what);
  byId("failed").hidden = failing.size === 0;
}
