// Element factories. Strings become text nodes only, so no name in the data is parsed as markup.

export type Child = Node | string | null | undefined | false | Child[];

function flattenChildren(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? flattenChildren(child) : child ? [child] : []));
}

/** `selector` is a tag name with optional class names, such as "p.explanation". */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  selector: Tag | `${Tag}.${string}`,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classNames] = selector.split(".");
  const element = document.createElement(tag as Tag);
  element.classList.add(...classNames);
  element.append(...flattenChildren(children));
  return element;
}

export function getElement(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no element with id "${id}"`);
  return element;
}

export function setChildren(element: HTMLElement, ...children: Child[]): void {
  element.replaceChildren(...flattenChildren(children));
}

export function createExplanation(...children: Child[]): HTMLElement {
  return createElement("p.explanation", ...children);
}

export function createList(items: Child[], selector: "ul" | `ul.${string}` = "ul"): HTMLElement {
  return createElement(selector, ...items.map((item) => createElement("li", item)));
}

/** Returns a heading that is a navigation target. */
export function createHeading(text: string, id: string): HTMLElement {
  return Object.assign(createElement("h3", text), { id });
}

export function createButton(label: Child, onClick: () => void, style: "plain" | "link" = "plain"): HTMLButtonElement {
  const button = createElement(`button.${style}`, label);
  button.type = "button";
  button.addEventListener("click", onClick);
  return button;
}

export const createLink = (label: Child, onClick: () => void) => createButton(label, onClick, "link");

/** `renderContent` is called when the element is first expanded. */
export function createCollapsible(summary: string, renderContent: () => Child): HTMLElement {
  const details = createElement("details", createElement("summary", summary));
  details.addEventListener("toggle", () => details.append(...flattenChildren([renderContent()])), { once: true });
  return details;
}

/** `onSelect` receives the index of the selected option. */
export function createMenu(label: string, options: string[], selectedIndex: number, onSelect: (index: number) => void) {
  const select = createElement("select", ...options.map((option) => createElement("option", option)));
  select.name = label;
  select.selectedIndex = selectedIndex;
  select.addEventListener("change", () => onSelect(select.selectedIndex));
  return createElement("label.menu", createElement("span", label), select);
}

/** Scrolls to `element` and moves the keyboard focus to it. */
export function focusElement(element: HTMLElement): void {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}
