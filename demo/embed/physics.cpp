// A game whose physics (Box2D) moves every body. Skulk says where each enemy wants to go and when it swings;
// the game pushes it there, shoves a crate out of the way, and plays the swing. Run it in this folder.
#include <box2d/box2d.h>
#include <skulk/skulk.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

constexpr float STEP = 1.0F / 60, RADIUS = 0.4F;

struct Box {
    float left, top, right, bottom;
};

constexpr Box GROUND = {0, 0, 20, 12};
constexpr Box WALLS[] = {{9, 0, 11, 7}, {9, 9, 11, 12}};

struct Actor {
    skulk_agent agent;
    b2Body *body;
};

struct Animation {
    uint64_t action;
    double end;
};

skulk_vec to_skulk(b2Vec2 v) { return {v.x, v.y, 0}; }

// Sight goes through the game's own ray cast, so a crate hides what is behind it.
struct Sight : b2RayCastCallback {
    bool clear = true;

    float ReportFixture(b2Fixture *fixture, const b2Vec2 &, const b2Vec2 &, float) override {
        if (fixture->GetType() == b2Shape::e_circle) return -1;
        clear = false;
        return 0;
    }

    static bool test(void *physics, skulk_vec from, skulk_vec to) {
        Sight sight;
        b2Vec2 a(float(from.x), float(from.y)), b(float(to.x), float(to.y));
        if (a != b) static_cast<b2World *>(physics)->RayCast(&sight, a, b);
        return sight.clear;
    }
};

class Game {
  public:
    int health = 100;
    b2Body *crate = nullptr;

    Game() {
        create_world();
        check(skulk_scripts_open(world.get(), ".", nullptr, nullptr));
        for (Box wall : WALLS) add_box(wall, b2_staticBody);
        crate = add_box({11.5F, 7.4F, 12.3F, 8.2F}, b2_dynamicBody);
        add_actor({3, 3}, nullptr, "Player");
        add_actor({17, 3}, "brute", nullptr);
        add_actor({17, 9}, "brute", nullptr);
    }

    double time() const { return skulk_world_time(world.get()); }

    void frame() {
        for (const Actor &actor : actors) {
            skulk_vec velocity = to_skulk(actor.body->GetLinearVelocity());
            check(skulk_agent_set_position(world.get(), actor.agent, to_skulk(actor.body->GetPosition()),
                                           &velocity, nullptr));
        }
        check(skulk_world_step(world.get(), STEP));
        while (const skulk_event *event = skulk_world_next_event(world.get())) handle(*event);
        finish_animations();
        for (const Actor &actor : actors) push(actor);
        physics.Step(STEP, 8, 3);
    }

  private:
    b2World physics{{0, 0}};
    std::unique_ptr<skulk_world, decltype(&skulk_world_destroy)> world{nullptr, skulk_world_destroy};
    std::vector<Actor> actors;
    std::vector<Animation> animations;

    void check(skulk_status status) const {
        if (status != SKULK_OK) throw std::runtime_error(skulk_world_error(world.get()));
    }

    void create_world() {
        skulk_error error;
        skulk_level *level = nullptr;
        auto add = [&](auto add_shape, Box box) {
            skulk_vec corners[] = {{box.left, box.top, 0},
                                   {box.right, box.top, 0},
                                   {box.right, box.bottom, 0},
                                   {box.left, box.bottom, 0}};
            return add_shape(level, {corners, 4}, &error) == SKULK_OK;
        };
        bool good =
            skulk_level_create(nullptr, &level, &error) == SKULK_OK && add(skulk_level_add_floor, GROUND);
        for (Box wall : WALLS) good = good && add(skulk_level_add_wall, wall);

        skulk_world_options options;
        skulk_world_options_init(&options);
        options.edition = 2;
        options.sight = Sight::test;
        options.sight_user = &physics;
        skulk_world *made = nullptr;
        good = good && skulk_world_create(level, &options, &made, &error) == SKULK_OK;
        skulk_level_destroy(level);
        if (!good) throw std::runtime_error(error.message);
        world.reset(made);
        if (skulk_world_prepare_paths(made, 0) != SKULK_OK) throw std::runtime_error(skulk_world_error(made));
    }

    b2Body *add_body(b2Vec2 at, b2BodyType type, const b2Shape &shape, float density) {
        b2BodyDef definition;
        definition.type = type;
        definition.position = at;
        definition.linearDamping = 2;
        b2Body *body = physics.CreateBody(&definition);
        body->CreateFixture(&shape, density);
        return body;
    }

    b2Body *add_box(Box box, b2BodyType type) {
        b2PolygonShape shape;
        shape.SetAsBox((box.right - box.left) / 2, (box.bottom - box.top) / 2);
        return add_body({(box.left + box.right) / 2, (box.top + box.bottom) / 2}, type, shape, 0.2F);
    }

    void add_actor(b2Vec2 at, const char *behaviour, const char *tag) {
        skulk_entry fields[] = {{skulk_string("driven"), skulk_boolean(true)},
                                {skulk_string("radius"), skulk_number(RADIUS)}};
        skulk_spawn spawn;
        skulk_spawn_init(&spawn);
        spawn.at = to_skulk(at);
        spawn.behaviour = behaviour;
        spawn.tag = tag;
        spawn.fields = fields;
        spawn.field_count = 2;
        skulk_agent agent;
        check(skulk_agent_spawn(world.get(), &spawn, &agent));
        b2CircleShape shape;
        shape.m_radius = RADIUS;
        actors.push_back({agent, add_body(at, b2_dynamicBody, shape, 1)});
    }

    void push(const Actor &actor) {
        skulk_agent_view view;
        skulk_agent_view_init(&view);
        check(skulk_agent_read(world.get(), actor.agent, &view));
        b2Vec2 wanted(float(view.desired_velocity.x), float(view.desired_velocity.y));
        actor.body->ApplyLinearImpulseToCenter(
            actor.body->GetMass() * (wanted - actor.body->GetLinearVelocity()), true);
    }

    template <typename Test> void drop_animations(Test is_over) {
        animations.erase(std::remove_if(animations.begin(), animations.end(), is_over), animations.end());
    }

    void handle(const skulk_event &event) {
        switch (event.kind) {
        case SKULK_EVENT_ACTION:
            std::printf("%5.2f s: brute %d plays %s\n", event.time, int(event.agent.serial), event.name);
            animations.push_back(
                {event.action, time() + skulk_value_number(skulk_value_get(event.data, "seconds"), 0)});
            break;
        case SKULK_EVENT_CANCELLED:
            drop_animations([&](Animation each) { return each.action == event.action; });
            break;
        case SKULK_EVENT_MESSAGE:
            health -= int(skulk_value_number(skulk_value_get(event.data, "damage"), 0));
            break;
        case SKULK_EVENT_ERROR: throw std::runtime_error(event.message);
        default: break;
        }
    }

    void finish_animations() {
        for (Animation each : animations)
            if (each.end <= time()) check(skulk_world_finish(world.get(), each.action, skulk_nil()));
        drop_animations([&](Animation each) { return each.end <= time(); });
    }
};

} // namespace

int main() try {
    Game game;
    b2Vec2 crate_start = game.crate->GetPosition();
    while (game.health > 0 && game.time() < 30) game.frame();
    std::printf("the crate was pushed %.1f\n", b2Distance(crate_start, game.crate->GetPosition()));
    std::printf("the player %s after %.1f s\n", game.health > 0 ? "lives" : "falls", game.time());
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
