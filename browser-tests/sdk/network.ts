import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";

export interface Post {
  route: string;
  at: number;
  raw: string;
  /** The edge's answer to a form, once it has come. */
  answer?: { submission_id?: string; refused?: { field: string; code: string }[] };
  body: {
    visitor_key: string;
    client_event_id?: string;
    source_ref?: string;
    cookies?: string[];
    fields?: { name: string; values: string[]; withheld?: boolean }[];
    events?: { client_event_id: string; type: string; metadata: Record<string, unknown> }[];
  };
}

/** The values that a form carried, by name, with several as a list. */
export function valuesIn(post?: Post): Record<string, unknown> {
  const answered = (post?.body.fields ?? []).filter(({ values }) => values.length > 0);
  return Object.fromEntries(answered.map(({ name, values }) => [name, values.length > 1 ? values : values[0]]));
}

/** A status to answer in the edge's place, or a way for the network to fail. */
export type Fault = { status: number; retryAfter?: number } | "unreachable" | "answer lost" | "hang";

/** Stands between the browser and the real edge, recording what is posted and failing when told to. */
export class Network {
  readonly posts: Post[] = [];
  fault: (post: Post) => Fault | undefined = () => undefined;
  readonly server: Server;

  constructor(edge: string) {
    this.server = createServer((incoming, response) => {
      text(incoming).then(
        (raw) => {
          this.relay(edge, incoming, raw, response);
        },
        () => response.destroy(),
      );
    });
  }

  get forms(): Post[] {
    return this.posts.filter(({ route }) => route === "/forms");
  }

  private relay(edge: string, incoming: IncomingMessage, raw: string, response: ServerResponse): void {
    const { method, headers, url: route = "" } = incoming;
    // Chromium resends by itself when a reused connection drops, which would pass for the SDK's retry.
    response.setHeader("Connection", "close");

    let fault: Fault | undefined;
    let post: Post | undefined;
    if (method === "POST") {
      post = { route, at: Date.now(), raw, body: JSON.parse(raw) as Post["body"] };
      this.posts.push(post);
      fault = this.fault(post);
    }

    if (fault === "unreachable") {
      response.destroy();
    } else if (typeof fault === "object") {
      response.writeHead(fault.status, {
        "Access-Control-Allow-Origin": headers.origin,
        "Access-Control-Allow-Credentials": "true",
        "Access-Control-Expose-Headers": "Retry-After",
        "Retry-After": fault.retryAfter ?? 0,
      });
      response.end("refused on the way");
    } else if (fault !== "hang") {
      request(edge + route, { method, headers }, (answer) => {
        if (fault) response.destroy();
        if (post && route === "/forms") recordAnswer(post, answer);
        answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
      })
        .on("error", () => response.destroy())
        .end(raw);
    }
  }
}

function recordAnswer(post: Post, answer: IncomingMessage): void {
  const chunks: Buffer[] = [];
  answer.on("data", (chunk: Buffer) => chunks.push(chunk));
  answer.on("end", () => (post.answer = JSON.parse(Buffer.concat(chunks).toString()) as Post["answer"]));
}
