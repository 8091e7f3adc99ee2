import { track } from "./events.ts";
import { isIgnored, recordChange, listen } from "./page.ts";
import { redactLink } from "./personal.ts";

/** Sends video_progress once for each quarter that a video's position reaches. */
export function watchVideos(): void {
  listen(["timeupdate"], ({ target: video }) => {
    // A silent loop is a background, which nobody chose to watch.
    if (!(video instanceof HTMLVideoElement) || (video.loop && video.muted) || isIgnored(video)) return;

    for (const percent of [25, 50, 75, 100]) {
      if (video.currentTime / video.duration >= percent / 100 && recordChange(video, percent, video.currentSrc)) {
        track("video_progress", { percent, src: redactLink(new URL(video.currentSrc)) }, video.id);
      }
    }
  });
}
