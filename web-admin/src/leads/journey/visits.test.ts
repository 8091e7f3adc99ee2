import { expect, test } from "vitest";

import { groupByVisit } from "./visits.ts";

test("sessions that overlap on two browsers each stay whole, the latest first", () => {
  const events = ["phone", "laptop", "phone", "laptop", null, null, "tablet", null].map((id, order) => ({
    id: String(order),
    order,
    session: id ? { id, visitId: id } : null,
  }));

  const visits = groupByVisit(events).map((visit) => [visit.id, visit.events.map(({ order }) => order)]);

  expect(visits).toEqual([
    ["phone", [0, 2]],
    ["laptop", [1, 3]],
    ["4", [4, 5]],
    ["tablet", [6]],
    ["7", [7]],
  ]);
});

test("the sessions before and after the cookie banner are one visit", () => {
  const [before, after] = [
    { id: "a", visitId: "a" },
    { id: "b", visitId: "a" },
  ];
  const events = [after, after, before].map((session, order) => ({ id: String(order), session }));

  expect(groupByVisit(events)).toEqual([{ id: "a", sessions: [after, before], events }]);
});
