// Chooses among the frames that the page holds. `wanted` is a setting, and `moves` are the parts of
// it that the reader has just changed.

const SHORT_MOVE = 0.15; // of a slider's length

function cheapest(frames, cost) {
  const costs = frames.map(cost);
  return frames[costs.indexOf(costs.reduce((a, b) => Math.min(a, b), Infinity))];
}

// A slider that another one limits may be pushed down, as it is in a notebook.
const gapOf = (frame, wanted, name) =>
  Math.abs(frame.setting[name] - Math.min(wanted[name], frame.tops[name]));

export const isFrameOf = (frame, wanted) =>
  Object.keys(wanted).every((name) => gapOf(frame, wanted, name) === 0);

// The nearest frame in which only the moved controls differ, or undefined if there is none.
export function nearestAlong(frames, wanted, moves) {
  const moved = Object.keys(moves);
  const others = Object.keys(wanted).filter((name) => !(name in moves));
  const along = frames.filter((frame) => others.every((name) => gapOf(frame, wanted, name) === 0));
  const distance = (frame) => Math.hypot(...moved.map((name) => gapOf(frame, wanted, name)));
  return cheapest(along, distance);
}

// The frame at which to stop, when the reader has come from the setting `start`.
//
// If a moved slider has a frame close by, it goes there, and no other control changes. Otherwise
// the moved controls stay. Of the others, as few as possible change, and as little.
export function frameToStopAt(frames, controls, start, moves) {
  const wanted = { ...start, ...moves };
  const elsewhere = frames.filter((frame) => !isFrameOf(frame, start));
  const along = nearestAlong(elsewhere, wanted, moves);
  const isClose = ({ name, menu }) =>
    gapOf(along, wanted, name) <= (menu ? 0 : SHORT_MOVE * along.tops[name]);
  if (along && controls.every(isClose)) return along;

  return cheapest(frames, (frame) => {
    let sum = 0;
    for (const { name, menu } of controls) {
      const gap = Math.abs(frame.setting[name] - wanted[name]);
      if (name in moves) sum += 1000 * gap;
      else if (gap) sum += menu ? 1.5 : 0.25 + gap / Math.max(frame.tops[name], gap);
    }
    return sum;
  });
}
