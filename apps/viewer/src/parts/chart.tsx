import { signal } from '@preact/signals';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import type { Axis, Deploy } from '../contract.js';
import { day, moment, number, roughly, timeOfDay } from '../wording.js';

const HEIGHT = 190;
const FONT = '11px system-ui, sans-serif';

const scheme = matchMedia('(prefers-color-scheme: dark)');
const dark = signal(scheme.matches);
scheme.addEventListener('change', () => (dark.value = scheme.matches));

const colour = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

interface Props {
  axis: Axis;
  /** Later ones are drawn in front. A name is also that of a colour in the styles. */
  series: readonly { name: 'calls' | 'failures'; counts: number[] }[];
  deploys: readonly Deploy[];
}

/** Marks each new version with a line, and with its name where there is room. */
function drawDeploys(plot: uPlot, deploys: readonly Deploy[]): void {
  const { ctx, bbox } = plot;
  const ratio = devicePixelRatio;
  ctx.save();
  ctx.font = `600 ${11 * ratio}px system-ui, sans-serif`;
  ctx.strokeStyle = ctx.fillStyle = colour('muted');
  ctx.lineWidth = ratio;
  ctx.textAlign = 'center';
  ctx.textBaseline = 'bottom';
  ctx.setLineDash([3 * ratio, 3 * ratio]);
  let freeUntil = Infinity;
  for (const { at, version } of deploys.toReversed()) {
    const x = plot.valToPos(at, 'x', true);
    if (x < bbox.left || x > bbox.left + bbox.width) continue;
    ctx.beginPath();
    ctx.moveTo(x, bbox.top - 2 * ratio);
    ctx.lineTo(x, bbox.top + bbox.height);
    ctx.stroke();
    const label = version.slice(0, 16);
    const half = ctx.measureText(label).width / 2 + 4 * ratio;
    if (x + half > freeUntil) continue;
    ctx.fillText(label, x, bbox.top - 4 * ratio);
    freeUntil = x - half;
  }
  ctx.restore();
}

function tickLabel(at: number, step: number): string {
  const time = timeOfDay(at);
  return time === '00:00:00' ? day(at) : step < 60_000 ? time : time.slice(0, 5);
}

function optionsFor(latest: () => Props, onHover: (index: number | undefined) => void): Omit<uPlot.Options, 'width'> {
  const common = { stroke: colour('muted'), font: FONT, ticks: { show: false } };
  return {
    height: HEIGHT,
    ms: 1,
    padding: [20, 34, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    scales: {
      x: { range: () => [latest().axis.start, latest().axis.start + latest().axis.length * latest().axis.width] },
      y: { range: (_plot, _least, most) => [0, Math.max(2, most * 1.05)] },
    },
    axes: [
      {
        ...common,
        size: 28,
        space: 90,
        grid: { show: false },
        values: (_plot, ticks, _axis, _space, step) => ticks.map((at) => tickLabel(at, step)),
      },
      {
        ...common,
        size: 48,
        space: 28,
        grid: { stroke: colour('line'), width: 1 },
        incrs: [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((unit) => [unit, 2 * unit, 5 * unit]),
        values: (_plot, ticks) => ticks.map((count) => count.toLocaleString('en-US', { notation: 'compact' })),
      },
    ],
    series: [
      {},
      ...latest().series.map(({ name }) => ({
        fill: colour(name),
        width: 0,
        points: { show: false },
        paths: uPlot.paths.bars?.({ size: [0.8, 48] }),
      })),
    ],
    hooks: {
      draw: [(plot) => drawDeploys(plot, latest().deploys)],
      setCursor: [({ cursor }) => onHover(cursor.idx ?? undefined)],
    },
  };
}

const dataOf = ({ axis: { start, width, length }, series }: Props): uPlot.AlignedData => [
  Array.from({ length }, (_, index) => start + (index + 0.5) * width),
  ...series.map(({ counts }) => counts),
];

/** Counts over time, as bars. The legend gives the numbers of the bar under the pointer. */
export function Chart(props: Props) {
  const { axis, series } = props;
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const latest = useRef(props);
  const [hovered, setHovered] = useState<number>();
  latest.current = props;

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return undefined;
    const options = { ...optionsFor(() => latest.current, setHovered), width: element.clientWidth };
    const made = (plot.current = new uPlot(options, dataOf(latest.current), element));
    const observer = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT }));
    observer.observe(element);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [dark.value]);
  useLayoutEffect(() => plot.current?.setData(dataOf(props)), [axis]);

  const peaks = series.map(({ name, counts }) => `at most ${number(Math.max(...counts))} ${name}`).join(' and ');
  return (
    <div class="chart">
      <div
        ref={frame}
        role="img"
        aria-label={`Bars of ${roughly(axis.width)} since ${moment(axis.start)}, with ${peaks}.`}
      />
      <p class="legend">
        {series.map(({ name, counts }) => (
          <span key={name} class={`key ${name}`}>
            {hovered !== undefined && `${number(counts[hovered] ?? 0)} `}
            {name}
          </span>
        ))}
        {props.deploys.length > 0 && <span class="key deploy">new version</span>}
        <span class="when">
          {hovered === undefined
            ? `Each bar is ${roughly(axis.width)}`
            : `${roughly(axis.width)} from ${moment(axis.start + hovered * axis.width)}`}
        </span>
      </p>
    </div>
  );
}
