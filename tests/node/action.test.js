// The GitHub Action, with the real binary, against a stand-in for GitHub.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { BOT, REPOSITORY, startGitHub } from "./ci/github.js";
import { ACTION, Job, obeyed } from "./ci/job.js";
import { binary, wattsheet } from "./support.js";

const COMMIT = "0123456789abcdef0123456789abcdef01234567";
const INPUTS = { before: "main", after: "branch", wattsheet: binary, token: "job-token" };

/** A table with a run for each throughput, at concurrencies 1, 2 and so on. Energy goes as one over throughput. */
function results(throughputs, model = "tiny") {
  const rows = throughputs.map((throughput, index) => `"${model.replaceAll('"', '""')}",h200,1,1000,1000,${index + 1},${throughput}`);
  return ["model,hardware,gpus,isl,osl,concurrency,total_tok_s", ...rows].join("\n");
}

/** A job for pull request 7, whose branch takes 25% more energy in one pair of two. */
async function pullRequest(t) {
  const [job, github] = [new Job(t), await startGitHub(t)];
  job.write("main/runs.csv", results([1000, 2000]));
  job.write("branch/runs.csv", results([1000, 1600]));
  job.write("event.json", JSON.stringify({ pull_request: { number: 7, head: { sha: COMMIT } } }));
  Object.assign(job.env, {
    GITHUB_API_URL: github.url,
    GITHUB_SERVER_URL: "https://github.example",
    GITHUB_REPOSITORY: REPOSITORY,
    GITHUB_RUN_ID: "42",
    GITHUB_WORKFLOW: "Energy",
    GITHUB_JOB: "compare",
    GITHUB_EVENT_PATH: job.path("event.json"),
  });
  const report = () => wattsheet(["compare", "main", "branch"], { cwd: job.home }).trim();
  return { job, github, report, use: (inputs, options) => job.use({ ...INPUTS, ...inputs }, options) };
}

const assertHas = (text, ...parts) => parts.forEach((part) => assert.ok(text.includes(part), `no ${part} in:\n${text.slice(0, 3000)}`));
const writes = (github) => github.requests.filter((request) => !request.startsWith("GET")).map((request) => request.split(" ")[0]);

test("the command line's table goes to the summary, the outputs and one comment, which later runs update", async (t) => {
  const { job, github, report, use } = await pullRequest(t);
  const { status, log, summary, outputs } = await use({ "fail-above": "30%" });
  assert.deepEqual([status, obeyed(log), outputs.result], [0, [], "passed"]);
  assertHas(summary, report(), "+25.0%", "Passed: no pair's energy rose by more than 30%.");
  assertHas(github.comments[0].body, report(), COMMIT, `(https://github.example/${REPOSITORY}/actions/runs/42)`);
  assert.equal(readFileSync(outputs.report, "utf8").trim(), report());
  assert.equal(Number(outputs["worst-percent"]).toFixed(6), "25.000000");
  assert.equal(Number(outputs["change-percent"]).toFixed(6), (100 * Math.sqrt(1.25) - 100).toFixed(6));

  job.write("branch/runs.csv", results([1000, 2500]));
  await use({ "fail-above": "30%" });
  await use({ "fail-above": "30%" });
  assert.deepEqual(writes(github), ["POST", "PATCH"]);
  assertHas(github.comments[0].body, report());
});

test("above the limit it writes the table, and then fails", async (t) => {
  const { github, report, use } = await pullRequest(t);
  const { status, log, summary, outputs } = await use({ "fail-above": "20" });
  assert.deepEqual([status, outputs.result], [1, "failed"]);
  assert.deepEqual(obeyed(log), ["error: Failed: at least one pair's energy rose by more than 20%25."]);
  for (const text of [summary, github.comments[0].body]) assertHas(text, report(), "Failed: at least one pair");
  assert.equal((await use()).status, 0);
});

test("no name turns the two sides round", async (t) => {
  const { job, use } = await pullRequest(t);
  job.write("fix-baseline/runs.csv", results([1000, 1600]));
  for (const before of ["main", "./main/"]) {
    const { status, outputs } = await use({ before, after: "fix-baseline", "fail-above": "20" });
    assert.deepEqual([status, Number(outputs["worst-percent"]).toFixed(1)], [1, "25.0"]);
  }
  assert.equal((await use({ args: "--baseline branch", "fail-above": "20" })).status, 0);
});

test("its comment is found on a later page, among others' copies of it", async (t) => {
  const { job, github, report, use } = await pullRequest(t);
  await use();
  const { body } = github.comments.pop();
  const others = [["visitor", body], ["other[bot]", body], [BOT, `Another workflow quotes:\n${body}`], [null, body]];
  for (let count = 0; count < 200; count++) github.add(...others[count % others.length]);
  const untouched = structuredClone(github.comments);

  await use();
  job.write("branch/runs.csv", results([1000, 2500]));
  await use();
  assert.deepEqual(github.comments.slice(0, -1), untouched);
  assertHas(github.comments[200].body, report());
});

test("each use in a workflow keeps its own comment", async (t) => {
  const { github, use } = await pullRequest(t);
  const uses = [
    [{}],
    [{ before: "branch", after: "main" }],
    [{ args: "--concurrency 1" }],
    [{ name: "H200" }],
    [{}, { jobIndex: "1" }],
    [{}, { env: { GITHUB_JOB: "other" } }],
  ];
  for (const [inputs, options] of [...uses, ...uses]) await use(inputs, options);
  assert.deepEqual(writes(github), uses.map(() => "POST"));
  // A named use keeps its comment when its folders change.
  await use({ name: "H200", before: "branch", after: "main" });
  assert.equal(github.comments.length, uses.length);
  assertHas(github.comments[3].body, "` H200 `", 'from "branch" to "main"');
});

test("a person's token and an app's keep one comment too", async (t) => {
  const { github, use } = await pullRequest(t);
  await use({ token: "user-token" });
  await use({ token: "user-token" });
  assertHas(obeyed((await use({ token: "app-token" })).log)[0], "warning: Set `comment-author: bench[bot]`");
  await use({ token: "app-token", "comment-author": "bench[bot]" });
  assert.deepEqual(github.comments.map(({ user }) => user.login), ["maintainer", "bench[bot]"]);
});

test("a comment that cannot be written is a warning, and the limit still decides", async (t) => {
  const { github, report, use } = await pullRequest(t);
  const fork = await use({ token: "fork-token" });
  assert.equal(fork.status, 0);
  assertHas(obeyed(fork.log).join(), "warning: The comment was not written", "read-only", "pull-requests: write");
  assertHas(fork.summary, report());
  assert.equal((await use({ token: "fork-token", "fail-above": "2" })).status, 1);

  github.outage = [502, { message: "Bad\n::error::gateway" }];
  const outage = await use();
  assert.deepEqual([outage.status, obeyed(outage.log).length, github.comments], [0, 1, []]);
  assertHas(outage.log, "502");
});

test("the API's address comes only from the environment", async (t) => {
  const { github, use } = await pullRequest(t);
  assertHas((await use({}, { env: { GITHUB_API_URL: "" } })).log, "GITHUB_API_URL is not set");
  assert.deepEqual(github.requests, []);

  const elsewhere = await startGitHub(t);
  github.outage = [307, {}, { location: `${elsewhere.url}/user` }];
  assertHas((await use()).log, "The comment was not written");
  assert.deepEqual(elsewhere.requests, []);
});

test("without a pull request, or when told not to comment, it asks GitHub nothing", async (t) => {
  const { job, github, report, use } = await pullRequest(t);
  assertHas((await use({ comment: "false" })).summary, report());
  job.write("event.json", '{"ref": "refs/heads/main"}');
  const push = await use();
  assert.deepEqual([push.status, obeyed(push.log), github.requests], [0, [], []]);
  assertHas(push.summary, report());

  await use({ "pull-request": "7" });
  assertHas(github.comments[0].body, report());
});

test("with no pairs at all it fails, and the comment loses its old table", async (t) => {
  const { job, github, use } = await pullRequest(t);
  await use();
  job.write("branch/runs.csv", results([1000, 1600]).replaceAll(",1000,1000,", ",8000,500,"));
  const { status, summary, outputs } = await use();
  assert.deepEqual([status, outputs], [1, { result: "error" }]);
  assertHas(summary, "could not be compared", "no run of `main` has the settings of a run of `branch`");
  assertHas(github.comments[0].body, "could not be compared");
  assert.doesNotMatch(github.comments[0].body, /25\.0%/);
});

test("a warning is in the summary, and a comment only points to it", async (t) => {
  const { job, github, use } = await pullRequest(t);
  job.write("branch/env.sh", "export PASSWORD=planted\n");
  assertHas((await use()).summary, "warning:", "env.sh");
  assertHas(github.comments[0].body, "There were warnings");
  assert.doesNotMatch(github.comments[0].body, /planted|env\.sh/);
});

test("a table that is too long keeps its largest rises, its notes and its verdict", async (t) => {
  const { job, github, use } = await pullRequest(t);
  const model = "模型".repeat(40);
  const throughputs = Array(5000).fill(1000);
  job.write("main/runs.csv", results([...throughputs, ...throughputs], model));
  job.write("branch/runs.csv", results(throughputs.with(4321, 500), model));
  const { status, log, summary } = await use({ "fail-above": "2" });
  assert.equal(status, 1);
  assert.equal(log.match(/^\| /gm).length, 5002);
  for (const [text, limit] of [[summary, 1024 * 1024], [github.comments[0].body, 65_536]]) {
    const size = Buffer.byteLength(text);
    assert.ok(size <= limit && size > 0.95 * limit, `${size} bytes`);
    const rows = text.match(/^\| .*/gm).slice(2);
    assertHas(rows[0], "+100.0%");
    assertHas(text, "Failed:", `These are the ${rows.length} of 5000 pairs`, "kW per GPU", `- … and ${5000 - rows.length} more.`);
  }
});

test("the text of results and inputs stays text", async (t) => {
  const { job, github, use } = await pullRequest(t);
  const model = "@octocat #12 GH-3 :tada: https://a.example www.a.example <b>[x](y)|`z` ##[error]a ${{ github.token }}";
  const folder = "-x $(touch ran) `touch ran`; touch ran";
  job.write("main/runs.csv", results([1000], model));
  job.write(`${folder}/runs.csv`, results([1000], model));
  job.write(`${folder}/a\n::error::b ##[error]c.txt`, "```\nnot a result");
  const name = "`` @octocat\n::error::d <img> $(touch ran)";
  const { status, log, summary } = await use({ after: folder, name, args: "--set 'framework=$(touch ran) \"e\"'" });
  assert.deepEqual([status, obeyed(log), existsSync(job.path("ran"))], [0, [], false]);

  for (const text of [summary, github.comments[0].body]) {
    assertHas(text, "### Energy per query: ``` `` @octocat ::error::d <img> $(touch ran) ```\n");
    const row = text.split("\n").find((line) => line.startsWith("| ") && line.includes("octocat"));
    assert.doesNotMatch(row, /@\w|(?<!&)#\d|GH-\d|:tada:|:\/\/|www\.|<b>|\{\{|(?<!\\)[[`]/);
    const read = row.replaceAll("&#8203;", "").replace(/\\(.)/g, "$1").replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&#123;", "{");
    assertHas(read, "@octocat #12 GH-3 :tada:", '$(touch ran) "e"');
  }
  assert.doesNotMatch(ACTION, /run:.*\$\{\{|run: [|>]/);
});

test("a mistaken input fails with its name", async (t) => {
  const { use } = await pullRequest(t);
  for (const [inputs, message] of [
    [{ before: "" }, "`before` is empty"],
    [{ after: "missing" }, "missing: there is no such file or folder"],
    [{ "fail-above": "two" }, "--fail-above"],
    [{ args: "--fill 'hardware=h200" }, "`args` has a quote that is not closed"],
    [{ comment: "no" }, "`comment` must be true or false"],
    [{ "pull-request": "7/../8" }, "`pull-request` must be a number"],
    [{ wattsheet: "./nowhere" }, "wattsheet did not start"],
    [{ release: "file:///nowhere" }, "Keep one"],
  ]) {
    const { status, log } = await use(inputs);
    assert.equal(status, 1, log);
    assertHas(obeyed(log).join(), "error: ", message);
  }
});

test("by default it builds its own checkout, once a job", async (t) => {
  const { job, report, use } = await pullRequest(t);
  job.standIn("cargo", `mkdir -p "$4/bin" && ln -s "${binary}" "$4/bin/wattsheet"`);
  for (const name of ["first", "second"]) assertHas((await use({ wattsheet: "", name })).summary, report());
  const [call, ...more] = job.calls("cargo");
  assert.match(call, /^install --locked --root \S+ --path /);
  assert.deepEqual([readFileSync(`${call.match(/--path (.*) --target-dir/)[1]}action.yml`, "utf8"), more], [ACTION, []]);
});
