from pydantic import BaseModel


class JudgeSettings(BaseModel):
    pass
