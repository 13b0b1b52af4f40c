// Makes an element like a fresh copy of itself, changing only what differs, so that focus,
// selection, scrolling and typed text stay.

const readersOwn = (element, name) => name === "open" && element.tagName === "DETAILS";

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-fixed") || old.isEqualNode(fresh)) return;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !readersOwn(old, name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !readersOwn(old, name)) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

const key = (node) => `${node.nodeName}#${node.getAttribute?.("id") ?? ""}`;

function morphChildren(old, fresh) {
  const spare = Map.groupBy(old.childNodes, key);
  const wanted = [...fresh.childNodes].map((child) => {
    const match = spare.get(key(child))?.shift();
    if (match) morph(match, child);
    return match ?? child;
  });
  for (const unused of spare.values()) unused.forEach((node) => node.remove());
  // Moving a node takes its focus away, so the others move around the one that has it.
  let next = old.firstChild;
  for (const node of wanted) {
    if (node === next || (node.parentNode === old && node.contains(document.activeElement))) {
      next = node.nextSibling;
    } else {
      old.insertBefore(node, next);
    }
  }
}
