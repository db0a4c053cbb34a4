"""Putting questions to the judge, keeping its answers, and bringing the groups in line."""

from signalbox.workflows.judging.answering import AnswerCounts, take_answers
from signalbox.workflows.judging.asking import pose_questions
from signalbox.workflows.judging.consulting import consult_judge

__all__ = ["AnswerCounts", "consult_judge", "pose_questions", "take_answers"]
