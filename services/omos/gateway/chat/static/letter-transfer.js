// Sends one file. Unlike fetch, XMLHttpRequest tells how far it has come.

import { ApiError } from "./api.js";
import { announce, chat } from "./conversation.js";
import { byId } from "./dom.js";

const LONGEST_STALL_MS = 30_000;
// The last bytes may still be in a buffer, and the server then checks the file.
const LONGEST_CHECK_MS = 120_000;

/** Rejects only with ApiError. Its id makes sending it again harmless. */
export function transfer(entry) {
  return new Promise((resolve, reject) => {
    const request = (entry.transfer = new XMLHttpRequest());
    let watchdog;
    const allow = (ms) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => request.abort(), ms);
    };
    const query = byId("accepting")?.checked ? "?accepts_privacy_notice=true" : "";
    request.open("PUT", `/api/v1/conversation/uploads/${entry.id}${query}`);
    request.responseType = "json";
    request.setRequestHeader("Authorization", `Bearer ${chat.token}`);
    request.setRequestHeader("OMoS-File-Name", encodeURIComponent(entry.file.name.replace(/\p{Surrogate}/gu, "")));
    request.upload.onprogress = ({ loaded, total }) => {
      entry.share = total ? loaded / total : 0;
      allow(loaded < total ? LONGEST_STALL_MS : LONGEST_CHECK_MS);
      announce("progress");
    };
    request.onloadend = () => {
      clearTimeout(watchdog);
      entry.transfer = null;
      // A Wi-Fi's sign-in page or a proxy may answer with any status, success included.
      const status = request.getResponseHeader("OMoS-Reply") && request.response ? request.status : 0;
      if (status >= 200 && status < 300) return resolve();
      const retryAfterSeconds = Number(request.getResponseHeader("Retry-After")) || 0;
      // A proxy's own limit on size refuses the file for good too.
      reject(status ? new ApiError(status, retryAfterSeconds, request.response) : new ApiError(request.status === 413 ? 413 : 0));
    };
    allow(LONGEST_STALL_MS);
    request.send(entry.file);
  });
}
