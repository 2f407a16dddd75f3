// Draws the points of signscribe/landmarks.py: thin over a picture, or as a whole figure.
const HAND_STARTS = [0, 21];
const [SHOULDER, ELBOW, WRIST, LIPS, EYES] = [42, 44, 46, 48, 54];
const FINGERS = [1, 5, 9, 13, 17].map((base) => [base, base + 1, base + 2, base + 3]);
const PALM = [0, 1, 5, 9, 13, 17, 0];
const HAND_COLOURS = ["#fbbf24", "#2dd4bf"];
const SKIN = { fill: "#f6c98f", edge: "#7c4a1e" };
const SHIRT = { fill: "#0f766e", sleeve: "#14897f", forearm: "#3cb8aa" };

function trace(pen, points, colour, width, filled = false) {
  if (points.some((point) => point[0] === null)) return;
  pen.beginPath();
  points.forEach(([x, y]) => pen.lineTo(x, y));
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: width });
  pen.lineCap = pen.lineJoin = "round";
  if (filled) pen.fill();
  pen.stroke();
}

function cleared(canvas) {
  const pen = canvas.getContext("2d");
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  return pen;
}

// `points` are in units of the picture's height.
signscribe.drawSkeleton = (canvas, video, points) => {
  if (!video.videoHeight) return;
  const width = Math.round((canvas.height * video.videoWidth) / video.videoHeight);
  if (canvas.width !== width) canvas.width = width;
  const pen = cleared(canvas);
  if (!points) return;
  pen.scale(canvas.height, canvas.height);
  const line = (indices, colour, weight) => {
    const path = indices.map((index) => points[index]);
    trace(pen, path, "#0007", weight * 1.8);
    trace(pen, path, colour, weight);
  };
  line([WRIST, ELBOW, SHOULDER, SHOULDER + 1, ELBOW + 1, WRIST + 1], "#fff", 0.005);
  line([LIPS + 4, LIPS, LIPS + 5, LIPS + 3, LIPS + 4], "#fff", 0.003);
  for (const eye of [EYES, EYES + 4]) line([eye, eye + 1], "#fff", 0.003);
  HAND_STARTS.forEach((start, side) => {
    for (const joints of [PALM, ...FINGERS])
      line(joints.map((joint) => start + joint), HAND_COLOURS[side], 0.006);
  });
};

function drawHand(pen, joints) {
  const depth = (indices) => indices.reduce((sum, i) => sum + joints[i][2], 0) / indices.length;
  const paint = (indices, colour, width) =>
    trace(pen, indices.map((index) => joints[index]), colour, width, indices === PALM);
  // Far parts first, so that it is plain which fingers are in front of the palm.
  for (const part of [PALM, ...FINGERS].sort((a, b) => depth(b) - depth(a))) {
    paint(part, SKIN.edge, 0.066);
    paint(part, SKIN.fill, 0.052);
    if (part !== PALM) paint([part[0], part[0]], SKIN.fill, 0.068);
  }
}

function drawHead(pen, points) {
  const middle = (start, count, axis) =>
    points.slice(start, start + count).reduce((sum, point) => sum + point[axis], 0) / count;
  const [x, eyesY, mouthY] = [middle(EYES, 8, 0), middle(EYES, 8, 1), middle(LIPS, 6, 1)];
  const unit = mouthY - eyesY;
  trace(pen, [[x / 2, mouthY], [0, -0.13]], "#e3ad6b", 0.25);
  const oval = (centreX, centreY, wide, tall, colour) => {
    pen.beginPath();
    pen.ellipse(centreX, centreY, wide * unit, tall * unit, 0, 0, 2 * Math.PI);
    pen.fillStyle = colour;
    pen.fill();
  };
  oval(x, eyesY - 0.35 * unit, 1.2, 1.35, "#57402e");
  oval(x, eyesY + 0.25 * unit, 1.05, 1.4, "#efbd7f");
  for (const side of [-1, 1]) oval(x + side * 0.45 * unit, eyesY, 0.1, 0.12, "#3b2a1c");
  trace(pen, [[x - 0.02, eyesY + 0.58 * unit], [x + 0.02, eyesY + 0.58 * unit]], "#c88c4c", 0.016);
  const lips = [-1, -0.5, 0, 0.5, 1].map((k) => [x + 0.33 * unit * k, mouthY - 0.1 * unit * k * k]);
  trace(pen, lips, "#9a4b32", 0.018);
}

// `points` are in shoulder widths from the neck.
signscribe.drawFigure = (canvas, points) => {
  const pen = cleared(canvas);
  pen.translate(canvas.width / 2, canvas.height * 0.53);
  pen.scale(canvas.height / 2.4, canvas.height / 2.4);
  const torso = [[-0.42, 0], [0, -0.06], [0.42, 0], [0.36, 1.4], [-0.36, 1.4], [-0.42, 0]];
  trace(pen, torso, SHIRT.fill, 0.2, true);
  drawHead(pen, points);
  for (const side of [0, 1]) {
    const [shoulder, elbow, wrist] = [SHOULDER, ELBOW, WRIST].map((joint) => points[joint + side]);
    const armpit = [shoulder[0] * 0.9, shoulder[1] + 0.03];
    trace(pen, [armpit, elbow], SHIRT.sleeve, 0.2);
    trace(pen, [elbow, wrist], SHIRT.forearm, 0.16);
  }
  for (const start of HAND_STARTS) drawHand(pen, points.slice(start, start + 21));
};
