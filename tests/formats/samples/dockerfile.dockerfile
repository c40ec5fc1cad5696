# Two stages
FROM python:3.12 AS build
RUN pip install build \
    # and then
    && python -m build
FROM python:3.12-slim
ENV PORT=8080
