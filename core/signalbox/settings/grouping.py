from pydantic import BaseModel


class GroupingSettings(BaseModel):
    pass
