// Runs bhv in a scratch folder, and opens its pages in Chromium. The environment names both programs.
"use strict";
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "bhv-view-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

/**
 * Gives the standard error, and throws if the command fails.
 */
function bhv(words, env = process.env) {
  const { status, stderr, error } = spawnSync(process.env.BHV ?? "bhv", words, { cwd: scratch, env, encoding: "utf8" });
  if (status !== 0) throw error ?? new Error(`bhv ${words.join(" ")}: ${stderr}`);
  return stderr;
}

/** `problems` gets the page's errors, and whatever it tries to load. */
async function launch({ offline = true } = {}) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, offline });
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 30_000));
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.text().includes("net::ERR_") || problems.push(message.text()));
  page.on("request", (request) => {
    const isOwn = request.isNavigationRequest() || (!offline && request.url() === new URL("/api", page.url()).href);
    if (!isOwn) problems.push(`it loads ${request.url()}`);
  });
  return { browser, page, problems };
}

/** Waits until the page shows what was last asked of it. */
async function settle(page) {
  await page.waitForSelector("body[aria-busy=false]");
}

/**
 * @param {string} file in the scratch folder
 */
async function open(page, file) {
  await page.goto(pathToFileURL(path.resolve(scratch, file)).href);
  await settle(page);
}

module.exports = { bhv, launch, open, scratch, settle };
