const { replay, video, canvas } = signscribe.parts(element);
const showSkeleton = signscribe.overlay(video, canvas);

signscribe.on("recognize", ({ preview, skeleton, start }) => {
  replay.hidden = !preview;
  if (!preview) return video.pause();
  video.src = preview;
  showSkeleton(skeleton, start);
});
