// The labelled values that identify the source of a saved figure or table.

import { getNumber, getText } from "./data";
import type { Group } from "./detail";
import { listDisplayedCoordinates, type Point } from "./points";

export type Provenance = [name: string, value: string | number][];

/** Returns the method and coordinates of `point`, without the `freeNames` that the figure or table varies. */
export function getPointProvenance(point: Point, freeNames: string[] = []): Provenance {
  const names = listDisplayedCoordinates(point, freeNames);
  return [
    ["method", point.method.title],
    ...names.map((name): Provenance[0] => [name, getText(point.coordinates, name)]),
  ];
}

/** Returns the point and number of `group`, and its p under each null model. */
export function getGroupProvenance({ point, number, getRows }: Group): Provenance {
  return [
    ...getPointProvenance(point),
    [point.method.groupNoun, number],
    ...getRows("significance").map((test): Provenance[0] => [`p (${test.null_model})`, getNumber(test, "p")]),
  ];
}
