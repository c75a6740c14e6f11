// Calls the JSON API.

const TIMEOUT_MS = 20_000;

/** A refused request, or with status 0 one that got no answer. */
export class ApiError extends Error {
  constructor(status, retryAfterSeconds = 0) {
    super(`The API answered with status ${status}.`);
    this.status = status;
    this.retryAfterSeconds = retryAfterSeconds;
  }

  get isBusy() {
    return this.status === 429 || this.status === 503;
  }
}

export async function open(method, path, { token, body, signal }) {
  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  const response = await fetch(`/api/v1${path}`, { method, headers, signal, body: JSON.stringify(body) });
  if (!response.ok) throw new ApiError(response.status, Number(response.headers.get("Retry-After")) || 0);
  return response;
}

/** Resolves to the parsed JSON, or to any other body as a file. Rejects only with ApiError. */
export async function request(method, path, options) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), TIMEOUT_MS);
  try {
    const response = await open(method, path, { ...options, signal: patience.signal });
    const type = response.headers.get("Content-Type") ?? "";
    // The API sends no HTML, but a Wi-Fi's sign-in page does, and calls it a success.
    if (type.includes("html")) throw new ApiError(0);
    if (response.status === 204) return null;
    return await (type.includes("json") ? response.json() : response.blob());
  } catch (error) {
    throw error instanceof ApiError ? error : new ApiError(0);
  } finally {
    clearTimeout(timer);
  }
}
