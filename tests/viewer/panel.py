"""Where the panel's controls are, in pixels from the top left of a window whose picture has this size."""

PICTURE_SIZE = 320, 400
WIDTH = 300

RUN, STEP, RESET = (25, 20), (115, 20), (205, 20)
SCENE_LIST = 200, 45
SECOND_SCENE, TENTH_SCENE = (200, 40), (200, 184)  # The list is too long to open below, and starts at the top.
GRAVITY_X_NEAR_ITS_TOP = 255, 309
FRICTION_NEAR_ITS_TOP = 255, 384

REPLAY_TIME_HALFWAY = 150, 45
