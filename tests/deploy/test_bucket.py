"""The sample policy and lifecycle rules, on a versioned bucket."""

import json
from collections import Counter
from pathlib import Path

import boto3
import pytest

from manualqa.infra.storage import open_folder
from tests.infra.processes import command
from tests.pipelines.corpus import ASKED, write_manual

DEPLOY = Path(__file__).parents[2] / "deploy"


def credentials_under_the_sample_policy(bucket_name, reviews="answers.reviews"):
    policy = (DEPLOY / "s3_policy.json").read_text().replace("YOUR_BUCKET", bucket_name)
    policy = policy.replace("answers.reviews", reviews)
    role = {"RoleArn": "arn:aws:iam::000000000000:role/unused", "RoleSessionName": "nightly"}
    keys = boto3.Session().client("sts").assume_role(Policy=policy, **role)["Credentials"]
    return {
        "AWS_ACCESS_KEY_ID": keys["AccessKeyId"],
        "AWS_SECRET_ACCESS_KEY": keys["SecretAccessKey"],
        "AWS_SESSION_TOKEN": keys["SessionToken"],
    }


def test_nightly_runs_need_only_the_sample_policy_and_copy_nothing_twice(bucket, tmp_path, monkeypatch):
    name, admin, s3 = bucket.removeprefix("s3://"), boto3.Session().client("s3"), open_folder(bucket)
    admin.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": "Enabled"})
    rules = json.loads((DEPLOY / "s3_lifecycle.json").read_text())
    admin.put_bucket_lifecycle_configuration(Bucket=name, LifecycleConfiguration=rules)
    pdf = write_manual(tmp_path / "kettle.pdf").read_bytes()
    s3.write("manuals/kettle.pdf", pdf)
    s3.write("questions.csv", f"question\n{ASKED[0]}\n".encode())
    for variable, value in credentials_under_the_sample_policy(name).items():
        monkeypatch.setenv(variable, value)

    def succeed(*arguments):
        done = command(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    manuals, store = f"{bucket}/manuals", f"{bucket}/answers.store"
    assert succeed("run", manuals, f"{bucket}/questions.csv", "--out", f"{bucket}/answers")["computed"] == 1

    # The same bytes under a new ETag, as with SSE-KMS, and under a new name.
    target = {"Bucket": name, "Key": "manuals/kettle.pdf"}
    target["UploadId"] = admin.create_multipart_upload(**target)["UploadId"]
    part = {"PartNumber": 1, "ETag": admin.upload_part(Body=pdf, PartNumber=1, **target)["ETag"]}
    admin.complete_multipart_upload(MultipartUpload={"Parts": [part]}, **target)
    s3.write("manuals/copy.pdf", pdf)
    again = succeed("index", manuals, "--store", store)
    assert (again["snapshot"], again["manuals"], again["pages_encoded"]) == (2, 2, 0)
    versions = admin.list_object_versions(Bucket=name, Prefix="answers.store/")["Versions"]
    assert set(Counter(version["Key"] for version in versions).values()) == {1}

    assert "snapshots/00000001.parquet" in succeed("gc", "--store", store, "--grace-days", 0)["deleted"]
    with pytest.raises(PermissionError):
        list(open_folder(f"{bucket}/other").walk())
    with pytest.raises(PermissionError):
        open_folder(manuals).delete("kettle.pdf")


def test_a_job_that_may_not_read_decisions_runs_unless_it_names_them(bucket, tmp_path, monkeypatch):
    write_manual(tmp_path / "manuals/kettle.pdf")
    (tmp_path / "questions.txt").write_text(ASKED[0])
    for variable, value in credentials_under_the_sample_policy(bucket.removeprefix("s3://"), "none").items():
        monkeypatch.setenv(variable, value)
    run = "run", tmp_path / "manuals", tmp_path / "questions.txt", "--out", f"{bucket}/answers"
    done = command(*run)
    assert done.returncode == 0 and "no editor's decision is applied" in done.stderr
    assert command(*run, "--reviews", f"{bucket}/answers.reviews").returncode == 2
