CREATE TABLE "conflicts" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"handover_id" text collate "C" NOT NULL,
	"experiment_id" text collate "C" NOT NULL,
	"trial_id" text collate "C" NOT NULL,
	"fingerprint" text collate "C" NOT NULL,
	"reported" jsonb NOT NULL,
	"sealed" text NOT NULL,
	"tree" text collate "C",
	"resolution" jsonb
);
--> statement-breakpoint
CREATE TABLE "handovers" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"project_id" text collate "C" NOT NULL,
	"experiment_id" text collate "C" NOT NULL,
	"arm_id" text collate "C" NOT NULL,
	"run_id" text collate "C" NOT NULL,
	"trial_id" text collate "C" NOT NULL,
	"holder_user_id" text collate "C",
	"fingerprint" text collate "C",
	"final_word" jsonb,
	"words" integer DEFAULT 0 NOT NULL,
	"service" jsonb,
	"taken" boolean DEFAULT false NOT NULL,
	"events_read" integer DEFAULT 0 NOT NULL,
	"warnings" jsonb DEFAULT '[]' NOT NULL,
	"ask_at" timestamp (3) with time zone,
	"asking_until" timestamp (3) with time zone,
	"heard_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"silences" integer DEFAULT 0 NOT NULL,
	"trouble" text,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "policies" (
	"project_id" text collate "C" PRIMARY KEY NOT NULL,
	"rules" jsonb NOT NULL,
	"version" integer NOT NULL,
	"changed_by" text NOT NULL,
	"changed_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "analyses" (
	"experiment_id" text collate "C" NOT NULL,
	"revision" integer NOT NULL,
	"basis" text NOT NULL,
	"version" bigint DEFAULT 1 NOT NULL,
	"release" text NOT NULL,
	"analysis" jsonb NOT NULL,
	CONSTRAINT "analyses_experiment_id_revision_basis_pk" PRIMARY KEY("experiment_id","revision","basis")
);
--> statement-breakpoint
ALTER TABLE "dispatches" ALTER COLUMN "trial_id" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "dispatches" ALTER COLUMN "assignment" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "projects" ADD COLUMN "evaluations_version" bigint DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "dispatches" ADD COLUMN "resolves" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "arms" ADD COLUMN "revision" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "arms" ADD COLUMN "state" text DEFAULT 'accepted' NOT NULL;--> statement-breakpoint
ALTER TABLE "arms" ADD COLUMN "refusal" jsonb;--> statement-breakpoint
ALTER TABLE "arms" ADD COLUMN "offered_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "arms" ADD COLUMN "conflicts" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "experiments" ADD COLUMN "revision" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "experiments" ADD COLUMN "latest_revision" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "experiments" ADD COLUMN "saved" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "experiments" ADD COLUMN "first_position" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "decision" jsonb;--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "first_position" integer DEFAULT 0;--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "closed" jsonb;--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "created_by" text;--> statement-breakpoint
ALTER TABLE "secret_grants" ADD COLUMN "trust_members" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "label_index" ADD COLUMN "number" double precision GENERATED ALWAYS AS (substring(value from '^[-+]?(?:[0-9]{1,30}(?:[.][0-9]{0,30})?|[.][0-9]{1,30})(?:[eE][-+]?0?[0-9]{1,2})?$')::float8) STORED;--> statement-breakpoint
ALTER TABLE "workers" ADD COLUMN "pid" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "workers" ADD COLUMN "state" text DEFAULT 'serving' NOT NULL;--> statement-breakpoint
ALTER TABLE "workers" ADD COLUMN "load" jsonb DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "workers" ADD COLUMN "started_at" timestamp (3) with time zone DEFAULT now() NOT NULL;--> statement-breakpoint
ALTER TABLE "conflicts" ADD CONSTRAINT "conflicts_handover_id_handovers_id_fk" FOREIGN KEY ("handover_id") REFERENCES "public"."handovers"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "handovers" ADD CONSTRAINT "handovers_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "policies" ADD CONSTRAINT "policies_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "analyses" ADD CONSTRAINT "analyses_experiment_id_experiments_id_fk" FOREIGN KEY ("experiment_id") REFERENCES "public"."experiments"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "conflicts_handover_id_index" ON "conflicts" USING btree ("handover_id");--> statement-breakpoint
CREATE INDEX "conflicts_experiment_id_id_index" ON "conflicts" USING btree ("experiment_id","id");--> statement-breakpoint
CREATE INDEX "handovers_run_id_index" ON "handovers" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "handovers_experiment_id_index" ON "handovers" USING btree ("experiment_id");--> statement-breakpoint
CREATE INDEX "handovers_asked" ON "handovers" USING btree ("ask_at") WHERE "handovers"."ask_at" is not null;--> statement-breakpoint
CREATE INDEX "arms_offered" ON "arms" USING btree ("offered_at") WHERE "arms"."state" = 'offered';--> statement-breakpoint
CREATE INDEX "label_index_numbers" ON "label_index" USING btree ("experiment_id","kind","key","number","run_id") WHERE "label_index"."number" is not null;