// Each screen is drawn anew from its state, and then merged into the page. The nodes that stay keep their focus,
// their scrolling and a press that has begun.
const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.dataset?.card ?? node.classList?.[0] ?? ""}`;

export function morph(parent, ...wanted) {
  const spare = [...parent.childNodes];
  const kept = wanted.map((fresh) => {
    const at = spare.findIndex((old) => identity(old) === identity(fresh));
    return at < 0 ? fresh : update(spare.splice(at, 1)[0], fresh);
  });
  for (const node of spare) node.remove();
  for (const [at, node] of kept.entries()) {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
  }
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (name === "style") old.style.cssText = value; // The page's security policy forbids setting the attribute.
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const { onclick, onchange, oninput, value, checked } = fresh;
  morph(Object.assign(old, { onclick, onchange, oninput }), ...fresh.childNodes);
  if (old.matches("input, select") && old.value !== value) old.value = value;
  if (old.matches("input")) old.checked = checked;
  return old;
}
