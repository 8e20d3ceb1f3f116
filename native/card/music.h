/* The mixer's stereo queue of music. The mixer's lock guards it; `heedful/audio/music.py` says what each
   function is for. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MUSIC_FRAMES = 1 << 18 };

typedef struct {
    double gain;  /* 0 to 1 */
    double width; /* 0 is mono, and 1 is stereo as recorded */
    bool held;    /* fade out, and keep the place */
} MusicLevel;

typedef struct {
    float (*ring)[2]; /* untouched, and so costing no memory, until something plays */
    uint64_t added, played;
    uint64_t ends_at; /* what was added before this needs no cushion, since nothing more of it will come */
    size_t cushion;   /* after running dry, it waits for this many frames */
    uint64_t gaps;    /* times that it ran dry too soon */
    bool flowing;
    MusicLevel wanted;
    double gain, width, fade;
} Music;

bool music_start(Music *self);
void music_free(Music *self);
size_t music_queued(const Music *self);
size_t music_add(Music *self, const float *frames, size_t count);
void music_clear(Music *self, double rate);
bool music_has_sound(const Music *self);
/* Adds half the sum of the channels to `mid`, and writes half their difference to `side`, if that is given. */
void music_render(Music *self, float *mid, float *side, size_t frames, double rate);
