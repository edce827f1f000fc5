/** Keeping any server stream open. */

import type {
  DescMessage,
  DescMethodServerStreaming,
  MessageInitShape,
  MessageShape,
} from "@bufbuild/protobuf";
import { checked, Retries, type Connection } from "./connection.js";
import { HeartbeatSchema } from "./gen/pegboard/v1/play_service_pb.js";
import { linked } from "./waiting.js";

export interface StreamOptions {
  /** Ends the stream, without an error. */
  signal?: AbortSignal | undefined;
  /** Called with true each time the stream opens, and with false each time it is lost. */
  onConnection?: ((isConnected: boolean) => void) | undefined;
}

/** A request, or a function that gives one for each new stream, so that it can resume. */
export type StreamRequest<I extends DescMessage> =
  MessageInitShape<I> | (() => MessageInitShape<I>);

export async function* follow<I extends DescMessage, O extends DescMessage>(
  connection: Connection,
  method: DescMethodServerStreaming<I, O>,
  request: StreamRequest<I>,
  options: StreamOptions,
): AsyncGenerator<MessageShape<O>, void> {
  const stop = linked(connection.closing.signal, options.signal);
  const retries = new Retries(connection);
  // A stream without heartbeats is a file in chunks, and reopening it would repeat them.
  const canReopen = request instanceof Function || hasHeartbeats(method.output);
  try {
    for (;;) {
      const message = checked(method.input, request instanceof Function ? request() : request);
      let isConnected = false;
      try {
        for await (const response of connection.stream(method, () => only(message), stop.signal)) {
          retries.reset();
          if (!isConnected) options.onConnection?.(true);
          isConnected = true;
          yield response;
        }
        return;
      } catch (error) {
        if (isConnected && !stop.signal.aborted) options.onConnection?.(false);
        if (isConnected && !canReopen) throw error;
        await retries.wait(error, stop.signal);
      }
    }
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    stop.release();
  }
}

function hasHeartbeats(response: DescMessage, depth = 2): boolean {
  if (response.typeName === HeartbeatSchema.typeName) return true;
  return (
    depth > 0 && response.fields.some(({ message }) => message && hasHeartbeats(message, depth - 1))
  );
}

/** A transport takes even a single request as a stream. */
export async function* only<T>(message: T): AsyncGenerator<T, void> {
  yield Promise.resolve(message);
}
