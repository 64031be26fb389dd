"""The judge, against a student's process that is only a thread. It is quick, and not confined."""

import multiprocessing
import threading
from contextlib import suppress
from types import SimpleNamespace

from slt_teach._grading.running import judge, student_process
from slt_teach._grading.running.job import Job
from slt_teach._grading.running.question_checks import read_checks


class PlainShell:
    """IPython's shell would change this whole process. This one also leaves out the experiments."""

    def __init__(self):
        self.user_ns = {"grader": SimpleNamespace(check=lambda name: None)}

    def transform_cell(self, source):
        if source.startswith("# Your experiment"):
            return ""
        return source.replace("grader = otter", "# ")

    def run_cell(self, source):
        result = SimpleNamespace(error_before_exec=None, error_in_exec=None)
        try:
            exec(source, self.user_ns)
        except Exception as error:
            result.error_in_exec = error
        return result


def judge_here(job):
    """Return the Run of this job."""
    ours, theirs = multiprocessing.Pipe()

    def serve():
        with theirs, suppress(EOFError):
            student_process.Server(theirs, PlainShell()).serve()

    student = threading.Thread(target=serve)
    student.start()
    saved = []
    with ours:
        judge.judge(job, ours, saved.append)
    student.join()
    return saved[-1]


def job_for(homework, notebook):
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    return Job(code, read_checks(homework), homework.code)
