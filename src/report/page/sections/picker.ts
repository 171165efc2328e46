// The menus that select a point.

import { getText } from "../data";
import { type Child, createList, createMenu, getElement, setChildren } from "../dom";
import { capitalizeText, formatList } from "../format";
import { getLabel } from "../glossary";
import {
  encodePoint,
  findNearestPoint,
  getParameter,
  listCoordinateValues,
  type Method,
  methods,
  type Point,
  resolvePoint,
} from "../points";
import { getSectionId, getViewOptions, updateView } from "../view_state";

function selectPoint(point: Point): void {
  const isInPointSections = document.getElementById(getSectionId())?.closest("#point");
  updateView(encodePoint(point), isInPointSections ? getSectionId() : "point");
}

/** The new method retains each coordinate that it has, from `point` or from an earlier selection. */
function renderMethodMenu(point: Point): Child {
  const titles = methods.map(({ title }) => title);
  const selectMethod = (index: number) =>
    selectPoint(
      resolvePoint(methods[index] as Method, { ...point.coordinates, ...getViewOptions(), ...encodePoint(point) }),
    );
  return methods.length > 1 && createMenu("Method", titles, methods.indexOf(point.method), selectMethod);
}

/** Each menu offers the values that exist together with the selections in the preceding menus. */
function renderCoordinateMenus(point: Point): HTMLElement[] {
  const menus = [];
  let matchingPoints = point.method.points;
  for (const name of point.method.sweptCoordinates) {
    const pointsByValue = Map.groupBy(matchingPoints, ({ coordinates }) => getText(coordinates, name));
    const values = listCoordinateValues(matchingPoints, name);
    matchingPoints = pointsByValue.get(getText(point.coordinates, name)) ?? [];
    if (values.length < 2) continue;
    const isSymbol = getLabel(name).length === 1 || point.method.cutParameters.includes(name);
    const menu = createMenu(
      isSymbol ? getLabel(name) : capitalizeText(getLabel(name)),
      values.map((value) => value || "not set"),
      values.indexOf(getText(point.coordinates, name)),
      (index) => selectPoint(findNearestPoint(point, pointsByValue.get(values[index] ?? "") ?? [])),
    );
    menu.title = getText(getParameter(point.method, name), "help");
    menus.push(menu);
  }
  return menus;
}

export function updatePicker(point: Point): void {
  const picker = getElement("picker");
  const focusedName = picker.querySelector<HTMLSelectElement>("select:focus")?.name;
  setChildren(picker, renderMethodMenu(point), renderCoordinateMenus(point));
  for (const select of picker.querySelectorAll("select"))
    if (select.name === focusedName) select.focus({ preventScroll: true });
}

/** Returns a warning if the address requests a method or a coordinate value other than that of `point`. */
export function renderAddressNotice(point: Point): Child {
  const viewOptions = getViewOptions();
  const missingValues = Object.entries(encodePoint(point))
    .filter(([name, value]) => name in viewOptions && viewOptions[name] !== value)
    .map(([name]) => `${name} = ${viewOptions[name]}`);
  const message = `The address asks for ${formatList(missingValues)}, which this report lacks. The nearest point is shown.`;
  return missingValues.length > 0 && createList([message], "ul.cautions");
}
