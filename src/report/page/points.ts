// The methods of the sweep, their points, and queries on the points' coordinates.

import { sampleNoun } from "./cohort";
import { getNumber, getTable, getText, hasValue, type Row, removeDuplicates } from "./data";
import { quoteName } from "./format";
import { getLabel } from "./glossary";
import { navigateTo, type ViewOptions } from "./view_state";

export interface Method {
  name: string;
  title: string;
  citation: string;
  groupNoun: "module" | "pair";
  usesHypermutated: boolean;
  hasRandomStarts: boolean;
  /** Whether it writes the table `drivers`. */
  ranksDrivers: boolean;
  /** Its rows of the table `parameters`. */
  parameters: Row[];
  /** The name of the parameter with the role `size_limit`, or "". */
  sizeLimit: string;
  /** The names of the parameters that have a role. */
  cutParameters: string[];
  points: Point[];
  /** The names of the coordinates that the sweep varies. */
  sweptCoordinates: string[];
}

export interface Point {
  id: number;
  method: Method;
  /** Its row of `points`, joined with its row of `stability`. */
  row: Row;
  /** The specified coordinates. A threshold that the method derived from a size limit is not one. */
  coordinates: Row;
}

/** Returns "" for a row without a network. */
export function formatNetwork(row: Row): string {
  return getText(row, "network") + (hasValue(row, "min_confidence") ? ` ≥ ${getText(row, "min_confidence")}` : "");
}

export const getParameter = ({ parameters }: Method, name: string) => parameters.find((row) => row.name === name);

/** Returns the parameters that are mutually exclusive with `name`, including `name`. */
function listAlternatives(method: Method, name: string): string[] {
  const group = getText(getParameter(method, name), "alternative");
  return group
    ? method.parameters.filter((row) => row.alternative === group).map((row) => getText(row, "name"))
    : [name];
}

function listCoordinateNames(method: Method): string[] {
  return ["cohort", "network", ...method.parameters.map((parameter) => getText(parameter, "name"))];
}

function readCoordinates(method: Method, row: Row): Row {
  const derivedNames = getText(row, "chosen").split(" ");
  const isSpecified = (name: string) =>
    listAlternatives(method, name).find((alternative) => hasValue(row, alternative)) === name &&
    !derivedNames.includes(name);
  const names = listCoordinateNames(method).filter(isSpecified);
  return Object.fromEntries(names.map((name) => [name, name === "network" ? formatNetwork(row) : row[name]]));
}

/** A coordinate that is a function of the preceding ones is not swept. */
function findSweptCoordinates(method: Method): string[] {
  const countCombinations = (names: string[]) =>
    new Set(method.points.map(({ coordinates }) => JSON.stringify(names.map((name) => coordinates[name])))).size;
  const sweptNames: string[] = [];
  for (const name of listCoordinateNames(method))
    if (countCombinations([...sweptNames, name]) > countCombinations(sweptNames)) sweptNames.push(name);
  return sweptNames;
}

const stabilityByPoint = new Map(getTable("stability").map((row) => [getNumber(row, "point"), row]));
const pointRowsByMethod = Map.groupBy(getTable("points"), (row) => getText(row, "method"));

function readMethod(metadata: Row): Method {
  const name = getText(metadata, "name");
  const parameters = getTable("parameters").filter((parameter) => parameter.method === name);
  const method: Method = {
    name,
    title: getText(metadata, "title"),
    citation: getText(metadata, "citation"),
    groupNoun: metadata.finds === "pairs" ? "pair" : "module",
    usesHypermutated: metadata.uses_hypermutated === 1,
    hasRandomStarts: metadata.has_starts === 1,
    ranksDrivers: metadata.ranks_drivers === 1,
    parameters,
    sizeLimit: getText(
      parameters.find(({ role }) => role === "size_limit"),
      "name",
    ),
    cutParameters: parameters.filter(({ role }) => role).map((parameter) => getText(parameter, "name")),
    points: [],
    sweptCoordinates: [],
  };
  method.points = (pointRowsByMethod.get(name) ?? []).map((row) => {
    const id = getNumber(row, "point");
    return { id, method, row: { ...stabilityByPoint.get(id), ...row }, coordinates: readCoordinates(method, row) };
  });
  method.sweptCoordinates = findSweptCoordinates(method);
  return method;
}

export const methods = getTable("methods").map(readMethod);
export const allPoints = methods.flatMap((method) => method.points);

/** The initial point of each method. */
export const featuredPoints = allPoints.filter(({ row }) => row.featured === 1);
export const getFeaturedPoint = (method: Method) => featuredPoints.find((point) => point.method === method) as Point;

/** Returns the distinct values of the coordinate `name`; numeric values ascend, and "" means unset. */
export function listCoordinateValues(points: Point[], name: string): string[] {
  const values = removeDuplicates(points.map(({ coordinates }) => getText(coordinates, name)));
  const isNumeric = points.some(({ coordinates }) => typeof coordinates[name] === "number");
  return isNumeric ? values.sort((a, b) => Number(a || Number.MAX_VALUE) - Number(b || Number.MAX_VALUE)) : values;
}

/** Returns the points that differ from `point` only in `freeNames` and their alternatives. */
export function selectSlice({ method, coordinates }: Point, freeNames: string[]): Point[] {
  const freeAlternatives = freeNames.flatMap((name) => listAlternatives(method, name));
  const fixedNames = method.sweptCoordinates.filter((name) => !freeAlternatives.includes(name));
  return method.points.filter((other) => fixedNames.every((name) => other.coordinates[name] === coordinates[name]));
}

/** Returns the first of `candidates` that matches the most coordinates of `point`. */
export function findNearestPoint(point: Point, candidates: Point[]): Point {
  const countMatches = ({ coordinates }: Point) =>
    point.method.sweptCoordinates.filter((name) => coordinates[name] === point.coordinates[name]).length;
  return candidates.reduce(
    (nearest, candidate) => (countMatches(candidate) > countMatches(nearest) ? candidate : nearest),
    candidates[0] ?? point,
  );
}

/** Returns the point of `method` with each of `requestedValues` that exists, and the featured values otherwise. */
export function resolvePoint(method: Method, requestedValues: Row): Point {
  let candidates = method.points;
  for (const values of [requestedValues, encodePoint(getFeaturedPoint(method))]) {
    for (const name of method.sweptCoordinates.filter((key) => values[key] !== undefined)) {
      const matches = candidates.filter(({ coordinates }) => getText(coordinates, name) === getText(values, name));
      if (matches.length > 0) candidates = matches;
    }
  }
  return candidates[0] as Point;
}

export function encodePoint({ method, coordinates }: Point): ViewOptions {
  const entries = method.sweptCoordinates.map((name) => [name, getText(coordinates, name)]);
  return { method: method.name, ...Object.fromEntries(entries) };
}

export function decodePoint(viewOptions: ViewOptions): Point {
  return resolvePoint(methods.find(({ name }) => name === viewOptions.method) ?? (methods[0] as Method), viewOptions);
}

export function navigateToPoint(point: Point, sectionId = "point", viewOptions: ViewOptions = {}): Promise<void> {
  return navigateTo(sectionId, { ...encodePoint(point), ...viewOptions });
}

/** Returns `point`, and each other method's featured point in the same cohort, if it has one. */
export function findCounterparts(point: Point): Point[] {
  const { cohort } = point.coordinates;
  return methods
    .map((method) => (method === point.method ? point : resolvePoint(method, { cohort })))
    .filter(({ coordinates }) => coordinates.cohort === cohort);
}

/** Returns the names of the coordinates that identify `point` to a reader, without `omittedNames`. */
export function listDisplayedCoordinates({ method, coordinates }: Point, omittedNames: string[] = []): string[] {
  const omittedAlternatives = omittedNames.flatMap((name) => listAlternatives(method, name));
  const displayedNames = ["network", ...method.cutParameters, ...method.sweptCoordinates];
  return Object.keys(coordinates).filter(
    (name) => !omittedAlternatives.includes(name) && (displayedNames.includes(name) || getLabel(name).length === 1),
  );
}

/** Returns a phrase such as "network “hint”, β 0.4, θ 0.7"; "" if no coordinate is displayed. */
export function describeCoordinates(point: Point, omittedNames: string[] = []): string {
  const formatCoordinate = (name: string) => {
    const value = getText(point.coordinates, name);
    if (name === "cohort") return `${value} ${sampleNoun}s`;
    return `${getLabel(name)}\u00a0${name === "network" ? quoteName(value) : value}`;
  };
  return listDisplayedCoordinates(point, omittedNames).map(formatCoordinate).join(", ");
}

/** Returns the method's title, followed by the coordinates. */
export function describePoint(point: Point, omittedNames: string[] = []): string {
  return [point.method.title, describeCoordinates(point, omittedNames)].filter(Boolean).join(" with ");
}

/** Whether `row`, which has coordinates but no point id, matches `point` in all coordinates but `freeNames`. */
export function matchesPoint(row: Row, { method, coordinates }: Point, freeNames: string[] = []): boolean {
  const rowCoordinates: Row = { ...row, network: formatNetwork(row) };
  const matchesCoordinate = (name: string) =>
    freeNames.includes(name) || !hasValue(rowCoordinates, name) || rowCoordinates[name] === coordinates[name];
  return row.method === method.name && ["cohort", "network", ...method.sweptCoordinates].every(matchesCoordinate);
}
