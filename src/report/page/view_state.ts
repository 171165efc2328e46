// The view state, stored only in the URL fragment: #SECTION?method=NAME&COORDINATE=VALUE&view.MENU=OPTION
// Controls write the fragment, and subscribers render from it.

import { type Child, createElement, createMenu, focusElement, setChildren } from "./dom";

/** A value of undefined removes its key. */
export type ViewOptions = Record<string, string | undefined>;

const subscribers = new Map<HTMLElement, () => unknown>();

function parseFragment(): { sectionId: string; parameters: URLSearchParams } {
  const [sectionId = "", query] = location.hash.slice(1).split("?");
  return { sectionId, parameters: new URLSearchParams(query) };
}

export const getViewOptions = (): ViewOptions => Object.fromEntries(parseFragment().parameters);
export const getSectionId = () => parseFragment().sectionId;

/** Calls `render` after every change of the view state, for as long as `element` is in the document. */
export function subscribeToView(element: HTMLElement, render: () => unknown): void {
  subscribers.set(element, render);
}

async function notifySubscribers(): Promise<void> {
  for (const element of subscribers.keys()) if (!element.isConnected) subscribers.delete(element);
  await Promise.all([...subscribers.values()].map((render) => render()));
}

/** Merges `changes` into the view state. Adds a history entry unless `mode` is "replace". */
export function updateView(changes: ViewOptions, sectionId: string, mode: "push" | "replace" = "push"): Promise<void> {
  const { parameters } = parseFragment();
  for (const [key, value] of Object.entries(changes))
    if (value === undefined) parameters.delete(key);
    else parameters.set(key, value);
  const fragment = `#${sectionId}${parameters.size > 0 ? `?${parameters}` : ""}`;
  if (mode === "push" && fragment !== location.hash) history.pushState({}, "", fragment);
  else history.replaceState({}, "", fragment);
  return notifySubscribers();
}

export function focusSection(): void {
  const target = document.getElementById(getSectionId());
  if (target) focusElement(target);
}

export async function navigateTo(sectionId: string, changes: ViewOptions = {}): Promise<void> {
  await updateView(changes, sectionId);
  focusSection();
}

export function registerNavigationHandlers(): void {
  addEventListener("popstate", async ({ state }) => {
    await notifySubscribers();
    // The browser restores the scroll position of a visited entry. A typed address has no state.
    if (state === null) focusSection();
  });
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a"))
    link.addEventListener("click", (event) => {
      event.preventDefault();
      navigateTo(link.hash.slice(1));
    });
}

interface Switcher<T> {
  label: string;
  options: T[];
  getLabel: (option: T) => string;
  render: (option: T) => Child;
  /** The id to which a reload scrolls after a selection. */
  sectionId: string;
  /** By default, an option is stored as its label, under a key derived from `label`. */
  encode?: (option: T) => ViewOptions;
  decode?: (viewOptions: ViewOptions) => T | undefined;
}

/** Returns a menu and the content of its selected option. The menu is omitted if there is one option. */
export function createSwitcher<T>(switcher: Switcher<T>): HTMLElement {
  const { label, options, getLabel, render, sectionId } = switcher;
  const key = `view.${label.toLowerCase().replaceAll(" ", "_")}`;
  const {
    encode = (option: T) => ({ [key]: getLabel(option) }),
    decode = (viewOptions: ViewOptions) => options.find((option) => getLabel(option) === viewOptions[key]),
  } = switcher;
  const menu = createMenu(label, options.map(getLabel), 0, (index) =>
    updateView(encode(options[index] as T), sectionId),
  );
  const content = createElement("div");
  let renderedOption: T | undefined;

  function renderSelection(): void {
    const option = decode(getViewOptions()) ?? options[0];
    if (option === undefined || option === renderedOption) return;
    renderedOption = option;
    (menu.control as HTMLSelectElement).selectedIndex = options.indexOf(option);
    setChildren(content, render(option));
  }

  renderSelection();
  subscribeToView(content, renderSelection);
  return createElement("div", options.length > 1 && menu, content);
}
