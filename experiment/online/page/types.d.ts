// The messages of the server, as display.py, drawing.py and lobby.py write them. reports.py has those of the page.

type Box = [x: number, y: number, w: number, h: number];
type Point = [x: number, y: number];

type Part = { box: Box; held?: true } & (
  | { kind: "text"; lines: [text: string, baseline: number][]; size: number; font: number; color: string;
      align: "center" | "start"; direction: "ltr" | "rtl" }
  | { kind: "panel"; fill: string | null; outline: string | null; thickness: number; radius: number }
  | { kind: "picture"; picture: number }
);

interface ScreenMessage {
  kind: "screen";
  screen: number;
  received: number;
  parts: Part[];
  timed: { seconds: number; parts: Part[] } | null;
  field: { box: Box; digits: boolean } | null;
  keys: [name: string, caption: string][];
  pointer: boolean;
  grip: Point;
  pictures: Record<string, string>;
}

interface Notice {
  kind: "notice";
  text: string;
  button?: string;
  action?: "start" | "again" | "link" | "leave";
  url?: string;
  forget?: boolean;
}

interface Joined { kind: "joined"; clock: number; size: Point; reconnecting: string }

type ServerMessage = ScreenMessage | Notice | Joined | { kind: "alive" };

/** Sends a report, with a time in the browser's milliseconds. */
type Reporter = (report: { kind: string; [name: string]: unknown }, time: number) => void;

// Older releases of TypeScript lack this one.
interface CanvasPath { roundRect(x: number, y: number, w: number, h: number, radius: number): void }
