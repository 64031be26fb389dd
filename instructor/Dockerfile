# For grading in a container: see docs/autograding.md. Build it from the top of the checkout.
FROM python:3.13-slim
WORKDIR /course
COPY pyproject.toml constraints.txt README.md ./
COPY slt_helpers slt_helpers
COPY slt_teach slt_teach
COPY instructor/homework instructor/homework
RUN pip install --no-cache-dir --constraint constraints.txt ".[homework]" && chmod -R a+rX /course
# Run it with --user, so that the grades belong to you. That user has no home in the image.
ENV HOME=/tmp
USER nobody
ENTRYPOINT ["slt"]
