// What the wasm core exports; see ext-core/src/core.rs.
declare module "ext-core" {
  type Chunk = import("../generated/core").Chunk;
  type ControlRequest = import("../generated/core").ControlRequest;
  type ControlState = import("../generated/core").ControlState;

  export interface Platform {
    /** Calls `chrome.<method>`, or one of the worker's own services. */
    call(method: string, args: unknown[]): Promise<unknown>;
    send(link: number, chunk: Chunk): void;
    sleep(ms: number): Promise<void>;
    /** The instance is unusable from here on. */
    panicked(message: string): void;
  }

  export interface Core {
    /** Restores the state of an earlier worker. Nothing else may be called until it resolves. */
    start(): Promise<void>;
    /** Two events are questions: whether input was the person's, and whether to cancel a sign-in prompt. */
    event(name: string, args: unknown[]): boolean;
    linkOpened(link: number): void;
    linkMessage(link: number, chunk: unknown): void;
    linkClosed(link: number): void;
    /** A request from one of the extension's own pages. */
    control(request: ControlRequest): Promise<ControlState>;
  }

  export interface Glue {
    (options: { module_or_path: string }): Promise<unknown>;
    Core: new (platform: Platform) => Core;
  }

  export function freshGlue(): Glue;
}
