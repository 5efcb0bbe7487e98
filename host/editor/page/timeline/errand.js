// A call that takes long: it tells how it is getting on, and can be stopped.

import { call } from "../link.js";

const ASK_MS = 150;

/**
 * A call that is stopped still answers, with what it has so far.
 * @param {string} name
 * @param {object} args
 * @param {(progress: number, news: any) => void} onProgress
 * @returns {{ answer: Promise<any>, stop: () => void }}
 */
export function errand(name, args, onProgress) {
  let isOver = false;
  let stop = false;
  const answer = call(name, args).finally(() => (isOver = true));

  async function follow() {
    if (isOver) return;
    // Calls run side by side, so a stop is repeated until the answer has come. That tells of a lost connection too.
    const heard = await call("errand", { stop }).catch(() => null);
    if (heard && !isOver) onProgress(heard.progress, heard.news);
    setTimeout(follow, ASK_MS);
  }
  setTimeout(follow, ASK_MS);
  return {
    answer,
    stop() {
      if (!stop && !isOver) call("errand", { stop: true }).catch(() => null);
      stop = true;
    },
  };
}
