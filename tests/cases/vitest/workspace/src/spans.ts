export interface Span {
  from: number;
  to: number;
}

export class SpanError extends Error {
  name = "SpanError";
}

export function parse(text: string): Span {
  const found = /^(\d+)-(\d+)$/.exec(text);
  if (!found) throw new SpanError(`not a span: ${text}`);
  return { from: Number(found[1]), to: Number(found[2]) };
}

export function overlap(a: Span, b: Span): boolean {
  return a.from <= b.to && b.from < a.to;
}

export function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of [...spans].sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && span.from <= last.to) last.to = span.to;
    else merged.push({ ...span });
  }
  return merged;
}
