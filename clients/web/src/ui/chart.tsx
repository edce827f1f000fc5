import "./chart.css";

const [WIDTH, HEIGHT] = [600, 200];

interface Props {
  /** A label for screen readers. The same figures must also be available as text. */
  label: string;
  values: readonly number[];
  /** The horizontal grid lines and their labels, from the bottom of the chart to its top. */
  levels: readonly (readonly [value: number, label: string])[];
  /** Vertical lines, each at the index of a value. */
  divisions?: readonly number[];
  dots?: readonly { index: number; class: string }[];
  cursor?: number;
  onPick?: (index: number) => void;
}

export function Chart({ label, values, levels, divisions = [], dots = [], cursor, onPick }: Props) {
  const [low, high] = [levels[0]?.[0] ?? 0, levels.at(-1)?.[0] ?? 1];
  const last = Math.max(values.length - 1, 1);
  const x = (index: number) => (WIDTH * index) / last;
  const y = (value = low) => (HEIGHT * (high - value)) / (high - low);
  const line = values.map((value, index) => `${index ? "L" : "M"}${x(index)} ${y(value)}`).join("");
  const pick = (event: PointerEvent) => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    const share = Math.min(Math.max((event.clientX - left) / width, 0), 1);
    if (event.buttons) onPick?.(Math.round(share * last));
  };
  return (
    <div class="chart" role="img" aria-label={label}>
      <div class="levels">
        {levels.map(([, text]) => (
          <span>{text}</span>
        ))}
      </div>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        preserveAspectRatio="none"
        onPointerDown={pick}
        onPointerMove={pick}
      >
        <path class="area" d={`${line}V${HEIGHT}H0z`} />
        <path class="rule" d={levels.map(([value]) => `M0 ${y(value)}H${WIDTH}`).join("")} />
        <path class="rule" d={divisions.map((index) => `M${x(index)} 0V${HEIGHT}`).join("")} />
        <path class="line" d={line} />
        {cursor !== undefined && <path class="cursor" d={`M${x(cursor)} 0V${HEIGHT}`} />}
        {dots.map((dot) => (
          <path class={`dot ${dot.class}`} d={`M${x(dot.index)} ${y(values[dot.index])}h0.01`} />
        ))}
      </svg>
    </div>
  );
}
