import { beforeEach, describe, expect, it } from "vitest";
import { merge, overlap, parse, type Span } from "../src/spans";

interface Day {
  name: string;
  meetings: Span[];
}

const lunch: Span = { from: 12, to: 13 };

describe("merge()", () => {
  let day: Day;

  beforeEach(() => {
    day = { name: "Monday", meetings: [lunch] };
  });

  it("keeps a lone span", () => {
    expect(merge(day.meetings)).toEqual([lunch]);
  });

  it("swallows a span [inside] another", () => {
    const workshop: Span = { from: 9, to: 17 };
    const evening: Span = { from: 19, to: 21 };
    expect(merge([evening])).toHaveLength(1);
    expect(day.name).toBe("Monday");
    const merged = merge([workshop, lunch]);
    expect(merged).toHaveLength(1);
    expect(merged[0].to).toBe(17);
  });
});

describe("parse()", () => {
  it("reads what people type", () => {
    const typed: string[] = ["9-10", "14-15"];
    expect(typed.map(parse)).toHaveLength(2);
    expect(() => parse("noon")).toThrow();
    expect(parse("12 - 13")).toEqual(lunch);
  });
});

describe("overlap()", () => {
  it.each([
    { from: 8, to: 9, clash: false },
    { from: 11, to: 14, clash: true },
    { from: 13, to: 14, clash: false },
    { from: 15, to: 16, clash: false },
  ])("of $from-$to and lunch is $clash", ({ from, to, clash }) => {
    expect(from).toBeLessThan(to);
    expect(overlap({ from, to }, lunch)).toBe(clash);
  });
});
