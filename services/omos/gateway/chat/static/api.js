// Calls the JSON API.

const TIMEOUT_MS = 20_000;
export const FILE_TIMEOUT_MS = 600_000;

/** A request that OMoS refused, or with status 0 one that did not reach it. */
export class ApiError extends Error {
  constructor(status, retryAfterSeconds = 0, { gone: isGone, code, notice } = {}) {
    super(`The API answered with status ${status}.`);
    Object.assign(this, { status, retryAfterSeconds, isGone, code, notice });
  }

  get isOutage() {
    return ["database_unavailable", "too_slow"].includes(this.code);
  }

  get isBusy() {
    return this.status === 429 || this.status === 503;
  }
}

/** A path with a leading slash is one of the API's. */
export async function open(method, path, { token, body, signal }) {
  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  const address = path.replace(/^\//, "/api/v1/");
  const response = await fetch(address, { method, headers, signal, body: JSON.stringify(body) });
  // A Wi-Fi's sign-in page or a proxy may answer with any status, success included.
  if (!response.headers.has("OMoS-Reply")) throw new ApiError(0);
  if (response.ok) return response;
  throw new ApiError(response.status, Number(response.headers.get("Retry-After")) || 0, await response.json());
}

/** Resolves to the parsed JSON, or to any other body as a file. Rejects only with ApiError. */
export async function request(method, path, options = {}) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), options.timeoutMs ?? TIMEOUT_MS);
  try {
    const response = await open(method, path, { ...options, signal: patience.signal });
    const type = response.headers.get("Content-Type") ?? "";
    if (response.status === 204) return null;
    return await (type.includes("json") ? response.json() : response.blob());
  } catch (error) {
    throw error instanceof ApiError ? error : new ApiError(0);
  } finally {
    clearTimeout(timer);
  }
}
