// Puts each name where it covers no other, or hides it.

/** Where a label may stand: right or left of its agent, and above or below. */
const CORNERS = [[1, -1], [1, 1], [-1, -1], [-1, 1]];

/** In a team of up to this many, no name is hidden. */
const FEW = 6;

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function placeLabels(agents, pixels, size) {
  const isMany = document.body.classList.contains("many");
  const [nearest, height] = isMany ? [5, 11] : [9, 13];
  const isCrowd = document.querySelector(".crowd #picture:not(.close)");
  const dots = pixels.filter(Boolean).map(([x, y]) => ({ left: x - 3, right: x + 3, top: y - 3, bottom: y + 3 }));
  const taken = [];
  const matters = ({ element }) => Number(element.matches(".suspect, .head, .near, .changed"));
  for (const agent of [...agents].sort((a, b) => matters(b) - matters(a))) {
    if (!pixels[agent.place] || (isCrowd && !matters(agent))) continue;
    const [x, y] = pixels[agent.place];
    const gap = agent.element.matches(".head, .suspect, .chosen") ? 11 : nearest;
    const width = 0.6 * height * agent.name.length;
    const boxAt = ([across, down]) => {
      const left = across > 0 ? x + gap : x - gap - width;
      const top = down > 0 ? y + gap / 2 : y - gap / 2 - height;
      return { left, top, right: left + width, bottom: top + height };
    };
    const isFree = (corner) => {
      const box = boxAt(corner);
      const covers = (other) => overlap(box, other);
      return box.left >= 0 && box.right <= size[0] && !taken.some(covers) && !dots.some(covers);
    };
    // The last corner is tried first, so that labels do not jump about during play.
    const last = agent.corner ?? CORNERS[0];
    agent.corner = [last, ...CORNERS].find(isFree) ?? (matters(agent) || agents.length <= FEW ? last : null);
    agent.label.classList.toggle("covered", !agent.corner);
    if (!agent.corner) continue;
    const box = boxAt(agent.corner);
    taken.push(box);
    agent.label.setAttribute("x", agent.corner[0] * gap);
    agent.label.setAttribute("y", box.bottom - y - 2);
    agent.label.setAttribute("text-anchor", agent.corner[0] > 0 ? "start" : "end");
  }
}
