// Plays landmarks over time: over their video, or as the dictionary's figure.
const PAUSE_SECONDS = 0.7; // between the figure's repeats

function pointsAt({ times, points }, time) {
  const next = times.findIndex((t) => t > time);
  if (next <= 0) return points.at(next);
  const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
  const blend = (a, b) => (a === null || b === null ? a : a + (b - a) * share);
  return points[next - 1].map((point, i) => point.map((a, k) => blend(a, points[next][i][k])));
}

// Calls `draw` with the seconds since its last call, while the canvas is on screen.
function animate(canvas, draw) {
  let shown = false;
  let request = null;
  const step = (before) => (now) => {
    draw(before ? (now - before) / 1000 : 0);
    request = shown ? requestAnimationFrame(step(now)) : null;
  };
  new IntersectionObserver((changes) => {
    shown = changes.at(-1).isIntersecting;
    if (shown) request ??= requestAnimationFrame(step(0));
  }).observe(canvas);
}

// Returns a function that takes the landmarks and the time at which the video starts.
signscribe.overlay = (video, canvas) => {
  let [skeleton, start, drawn] = [null, 0, null];
  animate(canvas, () => {
    if (!skeleton || video.currentTime === drawn || !video.videoHeight) return;
    drawn = video.currentTime;
    signscribe.drawSkeleton(canvas, video, pointsAt(skeleton, start + drawn));
  });
  return (...shown) => ([skeleton, start, drawn] = shown);
};

// Fills `element` with the figure and its controls. Returns a function that takes a sign.
signscribe.figure = (element) => {
  const { make } = signscribe;
  const canvas = make("canvas", { width: 800, height: 720, role: "img" });
  const toggle = (text, checked) => {
    const box = make("input", { type: "checkbox", checked });
    return [box, make("label", { className: "toggle" }, box, text)];
  };
  const [slow, slowLabel] = toggle("Slow", false);
  const [mirror, mirrorLabel] = toggle("Mirror", true);
  const [pause, pauseLabel] = toggle("Pause", false);
  mirrorLabel.title = "Move as the figure does, as if it were your reflection";
  mirror.onchange = () => canvas.classList.toggle("mirrored", mirror.checked);
  mirror.onchange();
  element.append(
    make("div", { className: "stage figure" }, canvas),
    make("div", { className: "row" }, slowLabel, mirrorLabel, pauseLabel),
  );
  let [sign, time, drawn] = [null, 0, null];
  animate(canvas, (seconds) => {
    if (!sign) return;
    if (!pause.checked) time += seconds * (slow.checked ? 0.35 : 1);
    time %= sign.times.at(-1) + PAUSE_SECONDS;
    if (time !== drawn) signscribe.drawFigure(canvas, pointsAt(sign, (drawn = time)));
  });
  return (word, landmarks) => {
    [sign, time, drawn] = [landmarks, 0, null];
    pause.checked = false;
    canvas.ariaLabel = `A figure that signs ${word}`;
    element.hidden = !landmarks;
  };
};
