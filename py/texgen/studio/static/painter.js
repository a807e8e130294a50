// Draws an exported shader in WebGL 2, coarsely at first and then finer.
//
// A large formula can take a slow GPU seconds, so the work goes in bands that are timed. The page
// stays responsive, and no single draw is long enough for the driver to reset the GPU.

import { sleep } from "./dom.js";
import { CORNERS, MODES, SHADING, sampling } from "./shaders.js";

const BAND_MILLISECONDS = 50;
const SCALES = [1 / 8, 1 / 4, 1 / 2, 1, 2]; // samples a CSS pixel, each way
const MOST_SAMPLES = 6e6;
const LONGEST_MILLISECONDS = 1500; // for a picture finer than the screen

export class Painter {
  #gl;
  #look;
  #onPainted;
  #shading;
  #program = null;
  #depth = null;
  #compiling = null;
  #samples = null; // the finished ones that are on show
  #wanted = null; // the scene to draw next
  #isPainting = false;
  #rate = 300; // samples a millisecond

  /** `look` holds the mode and the light. `onPainted` is told whether a picture is the last. */
  constructor(canvas, look, onPainted) {
    const gl = canvas.getContext("webgl2", { antialias: false, preserveDrawingBuffer: true });
    if (!gl?.getExtension("EXT_color_buffer_float")) {
      throw new Error(
        "Zooming, tiling and light need WebGL 2, which this browser lacks or has off.",
      );
    }
    [this.#gl, this.#look, this.#onPainted] = [gl, look, onPainted];
    this.#shading = this.#link(SHADING);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      gl.getExtension("EXT_color_buffer_float");
      this.#shading = this.#link(SHADING);
    });
  }

  #link(fragment) {
    const gl = this.#gl;
    const program = gl.createProgram();
    for (const [kind, source] of [
      [gl.VERTEX_SHADER, CORNERS],
      [gl.FRAGMENT_SHADER, fragment],
    ]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      gl.deleteShader(shader);
    }
    gl.linkProgram(program);
    return program;
  }

  /** Waits for the GPU without blocking the page. */
  async #finished() {
    const gl = this.#gl;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    do await sleep(4);
    while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED);
    gl.deleteSync(fence);
  }

  /** Forgets the shader, and whatever is being compiled or drawn. */
  clear() {
    this.#gl.deleteProgram(this.#program);
    this.#program = this.#compiling = null;
  }

  /** `depth` is null if the shader has no height. Returns false if another was asked for since. */
  async use(exported, depth) {
    const gl = this.#gl;
    const parallel = gl.getExtension("KHR_parallel_shader_compile");
    const program = (this.#compiling = this.#link(sampling(exported, depth !== null)));
    do await this.#finished();
    while (parallel && !gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR));
    if (program !== this.#compiling) {
      gl.deleteProgram(program);
      return false;
    }
    this.clear();
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      throw new Error("This GPU cannot run the texture's shader, so it is shown as a picture.");
    }
    this.#program = program;
    this.#rate = 300;
    this.#depth = depth;
    return true;
  }

  #allocate(width, height) {
    const gl = this.#gl;
    const buffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, buffer);
    const planes = [gl.RGBA8, gl.RGBA32F].map((format, index) => {
      const plane = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, plane);
      gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
      gl.framebufferTexture2D(
        gl.FRAMEBUFFER,
        gl.COLOR_ATTACHMENT0 + index,
        gl.TEXTURE_2D,
        plane,
        0,
      );
      return plane;
    });
    gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]);
    return { buffer, planes, width, height };
  }

  #free(samples) {
    this.#gl.deleteFramebuffer(samples?.buffer ?? null);
    for (const plane of samples?.planes ?? []) this.#gl.deleteTexture(plane);
  }

  #set(program, uniforms) {
    const gl = this.#gl;
    gl.useProgram(program);
    for (const [name, values] of Object.entries(uniforms)) {
      const place = gl.getUniformLocation(program, name);
      if (Array.isArray(values)) gl[`uniform${values.length}fv`](place, values);
      else gl.uniform1i(place, values);
    }
  }

  /** Returns nothing if it gave way to a newer scene or shader. */
  async #sample(scene, scale, mayGiveWay) {
    const [gl, program] = [this.#gl, this.#program];
    const sides = [gl.canvas.clientWidth, gl.canvas.clientHeight];
    const [width, height] = sides.map((side) => Math.max(1, Math.round(side * scale)));
    const samples = { ...this.#allocate(width, height), depth: this.#depth };
    samples.pixel = (scene.pixel * sides[0]) / width;
    for (let top = 0; top < height;) {
      const rows = Math.min(Math.ceil((this.#rate * BAND_MILLISECONDS) / width), height - top);
      const began = performance.now();
      this.#set(program, {
        ...scene.uniforms,
        view_centre: scene.centre,
        view_span: scene.span,
        view_size: [width, height],
        view_tiles: Number(scene.tiles),
      });
      gl.bindFramebuffer(gl.FRAMEBUFFER, samples.buffer);
      gl.viewport(0, top, width, rows);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      await this.#finished();
      // A short band mostly times the wait, so it can only raise the rate.
      const [spent, before] = [performance.now() - began, this.#rate];
      const rate = (rows * width) / spent;
      this.#rate = spent > BAND_MILLISECONDS ? Math.max(rate, before / 2) : Math.max(rate, before);
      top += rows;
      if (program !== this.#program || (mayGiveWay && this.#wanted)) return this.#free(samples);
    }
    return samples;
  }

  /** Shows the samples again, after a change of mode or light. */
  shade() {
    const [gl, samples, { mode, light }] = [this.#gl, this.#samples, this.#look];
    if (!samples) return;
    const { width, height, planes, pixel, depth } = samples;
    if (gl.canvas.width !== width || gl.canvas.height !== height)
      Object.assign(gl.canvas, { width, height });
    planes.forEach((plane, index) => {
      gl.activeTexture(gl.TEXTURE0 + index);
      gl.bindTexture(gl.TEXTURE_2D, plane);
    });
    const shown = depth === null ? 0 : MODES.indexOf(mode);
    this.#set(this.#shading, {
      colours: 0,
      relief: 1,
      mode: shown,
      light,
      pixel: [pixel],
      depth: [depth],
    });
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  async #refine(scene) {
    const area = this.#gl.canvas.clientWidth * this.#gl.canvas.clientHeight;
    const takes = (scale) => (area * scale ** 2) / this.#rate;
    const screen = Math.min(devicePixelRatio, 2, Math.sqrt(MOST_SAMPLES / area));
    const quick = SCALES.findLast((scale) => scale < screen && takes(scale) < BAND_MILLISECONDS);
    const isFresh = this.#samples?.program !== this.#program; // then the poster is the draft
    let scale = isFresh || takes(screen) < BAND_MILLISECONDS ? screen : (quick ?? SCALES[0]);
    for (let isFirst = true; scale; isFirst = false) {
      const samples = await this.#sample(scene, scale, !isFirst);
      if (!samples) return;
      this.#free(this.#samples);
      this.#samples = { ...samples, program: this.#program };
      const canSmooth = scale < 2 && 4 * area < MOST_SAMPLES && takes(2) < LONGEST_MILLISECONDS;
      scale = scale < screen ? screen : canSmooth && 2;
      this.shade();
      this.#onPainted(!scale && !this.#wanted);
      if (this.#wanted) return;
    }
  }

  async paint(scene) {
    this.#wanted = scene;
    if (this.#isPainting) return;
    this.#isPainting = true;
    try {
      while (this.#wanted && this.#program) {
        [scene, this.#wanted] = [this.#wanted, null];
        await this.#refine(scene);
      }
    } finally {
      this.#isPainting = false;
    }
  }
}
