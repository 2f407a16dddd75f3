const { camera, replay, video, canvas } = signscribe.parts(element);
const showSkeleton = signscribe.overlay(video, canvas);

const recorder = signscribe.camera(camera, {
  label: "Or record a sign with the camera",
  purpose: "recognize",
  folded: true,
  onChange: (on) => on && signscribe.emit("recognize", { watching: true }),
  onSign: (segment) => signscribe.emit("recognize", segment),
});

signscribe.on("recognize", ({ waiting, preview, skeleton, start }) => {
  if (waiting) recorder.stop();
  replay.hidden = !preview;
  if (!preview) return video.pause();
  video.src = preview;
  showSkeleton(skeleton, start);
});
