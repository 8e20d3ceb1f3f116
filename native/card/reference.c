#include "card/reference.h"

#include <math.h>
#include <string.h>

/* Any move costs the canceller what it has learned, so jitter is ignored, and drift waits for a pause. */
static const double SLACK_IN_PAUSE_S = 0.004, SLACK_IN_SOUND_S = 0.012;
static const double SETTLING_IN_PAUSE_S = 1, SETTLING_IN_SOUND_S = 0.2, PAUSE_S = 0.3;
/* On a busy machine a sound server's timestamps wander by 0.1 s in a second or two, which no clock does. */
static const double FASTEST_DRIFT = 1e-3, BEYOND_WANDER_S = 0.25;
static const double AHEAD_OF_READER_S = 0.004;

static int64_t later(int64_t a, int64_t b) { return a > b ? a : b; }

static float *place_of(Reference *self, int64_t position) {
    return &self->ring[(uint64_t)position % SPAN * (size_t)self->channels];
}

static size_t frame_bytes(const Reference *self) { return (size_t)self->channels * sizeof *self->ring; }

static void erase(Reference *self, int64_t from, int64_t to) {
    for (int64_t position = later(from, to - SPAN); position < to; position++)
        memset(place_of(self, position), 0, frame_bytes(self));
}

void reference_start(Reference *self, Converter *converter, int channels) {
    self->channels = channels;
    self->converter = converter;
    self->rate = (double)(RATE * converter->down / converter->up);
    self->used_origin = (double)NAN;
    self->pause_s = HUGE_VAL;
}

bool reference_resting(const Reference *self) {
    return self->pause_s >= PAUSE_S && self->written <= self->taken;
}

static int64_t next_position(const Reference *self) {
    return llrint((self->origin - LEAD_S) * RATE) + self->converter->next;
}

/* Sound cannot have been heard before it was rendered. If its place has been read already, playback has
   slipped with no report of an underrun. The timestamps may say that it slipped further, but a reference
   that comes after its echo cancels nothing, whereas an early one is only a delay to learn. */
static void keep_ahead_of_reader(Reference *self) {
    int64_t late = self->taken - next_position(self);
    if (late > 0) self->origin += (double)late / RATE + AHEAD_OF_READER_S;
}

static void write_converted(Reference *self) {
    int64_t position = next_position(self), count;
    while ((count = converter_ready(self->converter))) {
        float part[BLOCK * MAX_CHANNELS];
        if (count > BLOCK) count = BLOCK;
        converter_take(self->converter, count, part);
        for (int64_t i = 0; i < count; i++)
            memcpy(place_of(self, position + i), part + i * self->channels, frame_bytes(self));
        position += count;
        self->written = later(self->written, position);
    }
}

static void follow(Reference *self, double origin, double elapsed, bool in_pause) {
    bool settling = elapsed <= (in_pause ? SETTLING_IN_PAUSE_S : SETTLING_IN_SOUND_S);
    double slack = in_pause ? (settling ? 0 : SLACK_IN_PAUSE_S) : SLACK_IN_SOUND_S;
    double error = origin - self->origin, credible = FASTEST_DRIFT * (elapsed - self->followed_at);
    if (settling || fabs(error) > BEYOND_WANDER_S) credible = HUGE_VAL;
    if (fmin(fabs(error), credible) <= slack) return;
    self->origin = fabs(error) <= credible ? origin : self->origin + copysign(credible, error);
    self->followed_at = elapsed;
}

bool reference_add(Reference *self, int64_t frame, double heard_at, const float *audio, size_t count) {
    if (!frame) {
        self->pause_s = HUGE_VAL;
        self->followed_at = 0;
    }
    bool was_paused = self->pause_s >= PAUSE_S;
    double elapsed = (double)frame / self->rate, stamped_origin = heard_at - elapsed;
    follow(self, stamped_origin, elapsed, was_paused);
    bool sounds = energy(audio, count * (size_t)self->channels) > 0;
    self->pause_s = sounds ? 0 : self->pause_s + (double)count / self->rate;
    if (self->pause_s >= PAUSE_S) return true;
    if (was_paused) converter_restart(self->converter, frame);
    keep_ahead_of_reader(self);
    /* Timestamps that are not followed may yet be right, so the canceller is told to look. */
    if (self->used_origin != self->origin || fabs(stamped_origin - self->told_origin) > LEAD_S) {
        self->moved |= !isnan(self->used_origin);
        self->told_origin = stamped_origin;
    }
    self->used_origin = self->origin;
    if (!converter_add(self->converter, audio, (int64_t)count, self->channels)) return false;
    write_converted(self);
    return true;
}

void reference_cut(Reference *self, double time) {
    erase(self, later(llrint((time - LEAD_S) * RATE), self->taken), self->written);
}

bool reference_take(Reference *self, int64_t start, float *block) {
    int64_t skipped_from = self->taken;
    self->taken = start + BLOCK;
    if (start != skipped_from) self->followed_at = -HUGE_VAL; /* capture's clock has stepped over a gap */
    memset(block, 0, BLOCK * frame_bytes(self));
    if (self->written <= skipped_from) return false;
    if (start >= self->written || self->written - start > SPAN) {
        memset(self->ring, 0, sizeof self->ring);
    } else {
        for (int i = 0; i < BLOCK; i++)
            memcpy(block + i * self->channels, place_of(self, start + i), frame_bytes(self));
        erase(self, later(skipped_from, self->written - SPAN), self->taken);
    }
    bool moved = self->moved;
    self->moved = false;
    return moved;
}
