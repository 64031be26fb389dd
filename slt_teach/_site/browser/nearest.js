// The held frame to show when the reader has made `moves` from `setting`.
//
// The controls that were moved come first. Of the others, as few as possible change, and as little.
export function nearestFrame(frames, controls, setting, moves) {
  const cost = (frame) => {
    let sum = 0;
    for (const { name, menu } of controls) {
      const gap = Math.abs(frame.setting[name] - (moves[name] ?? setting[name]));
      if (name in moves) sum += 1000 * gap;
      else if (gap) sum += menu ? 1.5 : 0.25 + gap / Math.max(frame.tops[name], gap);
    }
    return sum;
  };
  const costs = frames.map(cost);
  return frames[costs.indexOf(costs.reduce((a, b) => Math.min(a, b)))];
}
