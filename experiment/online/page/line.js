// The line to the server. It connects again after a drop, and repeats each report until the server has it.

const RETRY_MS = 500;
const SILENCE_MS = 20000;

export class Line {
  /**
   * @param {() => object} hello
   * @param {(message: ServerMessage) => void} receive
   * @param {(isDown: boolean) => void} tell
   */
  constructor(hello, receive, tell) {
    this.hello = hello;
    this.receive = receive;
    this.tell = tell;
    /** @type {WebSocket | null} */
    this.socket = null;
    /** @type {{number: number}[]} */
    this.unconfirmed = [];
    this.count = 0;
    this.failures = 0;
    this.timer = 0;
    this.isJoined = false;
  }

  connect() {
    this.hangUp();
    const socket = new WebSocket(new URL("line", location.href).href.replace(/^http/, "ws"));
    this.socket = socket;
    socket.onopen = () => socket.send(JSON.stringify(this.hello()));
    socket.onmessage = (event) => this.take(JSON.parse(event.data));
    socket.onclose = () => this.retry();
    this.timer = setTimeout(() => this.retry(), SILENCE_MS);
  }

  /** @param {object} report */
  send(report) {
    const numbered = { ...report, number: ++this.count };
    this.unconfirmed.push(numbered);
    if (this.isJoined) this.socket?.send(JSON.stringify(numbered));
  }

  /** @param {ServerMessage} message */
  take(message) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), SILENCE_MS);
    this.failures = 0;
    this.tell(false);
    if (message.kind === "joined") {
      this.isJoined = true;
      for (const report of this.unconfirmed) this.socket?.send(JSON.stringify(report));
    } else if (message.kind === "screen") {
      this.unconfirmed = this.unconfirmed.filter((report) => report.number > message.received);
    } else if (message.kind === "notice") {
      this.unconfirmed = [];
      this.hangUp();
    }
    this.receive(message);
  }

  retry() {
    this.hangUp();
    // A drop that mends at once is not worth a participant's attention.
    this.tell(this.failures > 1);
    this.timer = setTimeout(() => this.connect(), Math.min(this.failures++, 6) * RETRY_MS);
  }

  hangUp() {
    clearTimeout(this.timer);
    this.isJoined = false;
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    this.socket = null;
  }
}
